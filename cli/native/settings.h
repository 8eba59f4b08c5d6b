/* The options that belong to no one op, and the environment variables behind them. */
#pragma once

#include "ops/core/color.h"
#include "ops/core/option.h"

typedef enum { DEVICE_CPU, DEVICE_GPU, DEVICE_AUTO, DEVICE_ANY } DeviceChoice;
enum { CODEC_CPU, CODEC_GPU };

typedef struct {
    int64_t number, count; /* zeros for no sharding */
} Shard;

typedef struct {
    bool cpu, gpu, automatic, time, plain, json, no_auto_orient, help, version;
    int64_t threads, max_pixels, quality;
    const char *format;
    Color background;
    int codec;

    const char *out_dir, *files_from;
    bool null, recursive, skip_existing;
    Shard shard;
    int64_t memory_mb;

    /* Set by settings_resolve(). */
    bool max_pixels_given;
    int device; /* a DeviceChoice */
    int isa;    /* an Isa */
    int64_t band_rows;
} Settings;

extern const Option settings_options[], settings_variables[];
extern const Settings default_settings;

/* Fills in what the options left open, from the environment and the machine. */
Status settings_resolve(Settings *settings, Error *error);
