/* How a recipe is run: what holds for the whole command, whichever front end read it. */
#pragma once

#include "ops/core/option.h"

typedef enum { DEVICE_CPU, DEVICE_GPU, DEVICE_AUTO, DEVICE_ANY } DeviceChoice;

typedef struct {
    int64_t number, count; /* zeros for no sharding */
} Shard;

/* A member that is named like an option holds that option. */
typedef struct {
    bool cpu, gpu, automatic, time, json, csv, strict, no_clobber, help, version;
    bool stack, indices;
    int64_t threads, max_pixels;

    const char *files_from;
    bool null, recursive, skip_existing;
    Shard shard;
    int64_t memory_mb;

    /* Set by settings_resolve(), from the options above, the environment and the machine. */
    bool max_pixels_given;
    int device; /* a DeviceChoice */
    int isa;    /* an Isa */
    int64_t band_rows;
    double keep_warm; /* in seconds */
} Settings;

extern const Settings default_settings;
/* The environment variables, as a table of options. */
extern const Option settings_variables[];

/* Fills in what the options left open, from the environment and the machine. */
Status settings_resolve(Settings *settings, Error *error);
