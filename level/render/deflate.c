// ISA-L, because it compresses a picture several times as fast as zlib or libdeflate.
#include "level/render/deflate.h"

#include "base/array.h"
#include "base/vector.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

typedef struct {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
} compressor;

BL_VECTORISED static void to_rgb(const uint32_t *restrict pixels, int count,
                                 uint8_t *restrict rgb) {
    for (int i = 0; i < count; i++) {
        *rgb++ = (uint8_t)(pixels[i] >> 16);
        *rgb++ = (uint8_t)(pixels[i] >> 8);
        *rgb++ = (uint8_t)pixels[i];
    }
}

/// When ISA-L's fast loop opens a stream, its choice of matches depends on where the compressor
/// lies in memory. So a stream opens with too few bytes for that loop, and the same picture always
/// gives the same file.
enum { OPENING_BYTES = 4 };

static bool feed(struct isal_zstream *stream, size_t size, uint16_t flush) {
    stream->avail_in = (uint32_t)size;
    stream->flush = flush;
    return isal_deflate(stream) == COMP_OK && stream->avail_in == 0 && stream->avail_out > 0;
}

static bool compress_rows(uint8_t *rows, compressor *work, bl_deflated *deflated) {
    size_t room = deflated->plain_size + deflated->plain_size / 64 + 1024;
    deflated->bytes = malloc(room);
    struct isal_zstream *stream = &work->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = work->tables;
    stream->level_buf_size = sizeof work->tables;
    stream->next_in = rows;
    stream->next_out = deflated->bytes;
    stream->avail_out = (uint32_t)room;
    if (!deflated->bytes || !feed(stream, OPENING_BYTES, SYNC_FLUSH) ||
        !feed(stream, deflated->plain_size - OPENING_BYTES, FULL_FLUSH)) {
        return false;
    }
    deflated->size = stream->total_out;
    deflated->adler = isal_adler32(1, rows, deflated->plain_size);
    uint8_t *fitted = realloc(deflated->bytes, deflated->size);
    deflated->bytes = fitted ? fitted : deflated->bytes;
    return true;
}

bool bl_deflate_strip(bl_strip strip, bl_deflated *deflated) {
    size_t row_size = 1 + 3 * (size_t)strip.width;
    *deflated = (bl_deflated){.plain_size = row_size * (size_t)strip.height};
    uint8_t *rows = malloc(deflated->plain_size);
    compressor *work = BL_NEW(compressor, 1);
    for (size_t y = 0; rows && y < (size_t)strip.height; y++) {
        rows[y * row_size] = 0; // no filter
        to_rgb(strip.pixels + y * (size_t)strip.width, strip.width, rows + y * row_size + 1);
    }
    bool done = rows && work && compress_rows(rows, work, deflated);
    free(rows);
    free(work);
    return done;
}
