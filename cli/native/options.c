#include "cli/native/options.h"

#include "formats/table.h"
#include "ops/core/pool.h"

#define RUN(name) .offset = offsetof(CommandOptions, run.name)
#define COMMAND(name) .offset = offsetof(CommandOptions, name)
#define CHAIN(name) .offset = offsetof(ChainOptions, name)

static Status parse_shard(const Option *option, const char *text, void *field, Error *error) {
    Shard *shard = field;
    if (scan_whole_number(&text, &shard->number) && *text++ == '/' && scan_whole_number(&text, &shard->count) &&
        !*text && shard->number >= 1 && shard->number <= shard->count)
        return STATUS_OK;
    return FAIL_USAGE(error, "expected K/N with K from 1 to N, such as 1/4");
}

static Status parse_pages(const Option *option, const char *text, void *field, Error *error) {
    Pages *pages = field;
    bool is_valid = scan_whole_number(&text, &pages->first);
    pages->last = pages->first;
    if (is_valid && *text == '-') {
        text++;
        is_valid = scan_whole_number(&text, &pages->last);
    }
    if (is_valid && !*text && pages->first <= pages->last) return STATUS_OK;
    return FAIL_USAGE(error, "expected N, or A-B with A at most B, counting from 0");
}

static const char *const codecs[] = {"cpu", "gpu", NULL};

static const Option command_options[] = {
    {"cpu", RUN(cpu), .help = "use the CPU and never start CUDA"},
    {"gpu", RUN(gpu), .help = "use CUDA, or exit with status 3"},
    {"auto", RUN(automatic), .help = "use whichever should finish first"},
    {"threads", 0, "N", parse_integer, RUN(threads), 1, MAX_THREADS,
     .help = "default: the cores that this process may use"},
    {"time", RUN(time), .help = "print the device and where the milliseconds went"},
    {"page", 0, "N|A-B", parse_pages, COMMAND(page), .help = "take only these images of each input, from 0"},
    {"no-auto-orient", COMMAND(no_auto_orient),
     .help = "keep the stored order of the pixels, whatever EXIF says"},
    {"stack", RUN(stack), .help = "read an npy of (planes, height, width) as one image a plane"},
    {"indices", RUN(indices), .help = "read a palette PNG, TIFF or BMP as its indices, not its colours"},
    {"strict", RUN(strict), .help = "take a warning about an input as an error"},
    {"max-pixels", 0, "N", parse_integer, RUN(max_pixels), 1, 0x1p52,
     .help = "refuse a larger input or result (default 2^34)"},
    {"no-clobber", RUN(no_clobber), .help = "fail rather than replace a file"},
    {"json", RUN(json), .help = "print a report as one JSON object a line"},
    {"csv", RUN(csv), .help = "print a report as one table of CSV, with one header"},
    {"codec", 0, "cpu|gpu", parse_choice, COMMAND(codec), .choices = codecs,
     .help = "has no effect: JPEG is coded on the device that runs the ops"},
    {"help", RUN(help), .help = "print help, for the op if one is named"},
    {"version", RUN(version), .help = "print the version and what is built in"},
    {0},
};

static const Option batch_options[] = {
    {"files-from", 0, "FILE", parse_text, RUN(files_from),
     .help = "also take the inputs listed there, one a line; '-' is standard input"},
    {"null", '0', RUN(null), .help = "that list is separated by zero bytes, as from find -print0"},
    {"recursive", RUN(recursive), .help = "take the images in folders, and keep their tree"},
    {"skip-existing", RUN(skip_existing), .help = "leave out inputs whose result is already there"},
    {"shard", 0, "K/N", parse_shard, RUN(shard), .help = "take only share K of N of the inputs, K from 1"},
    {"memory", 0, "MB", parse_integer, RUN(memory_mb), 1, 0x1p40,
     .help = "for the images that a batch has in hand (default: a quarter of RAM)"},
    {0},
};

static const Option chain_options[] = {
    {"to", 0, "NAME", parse_text, CHAIN(to),
     .help = "take every path as an input, and name the results so; NAME may hold\n"
             "{name}, {ext}, {dir}, {n}, {width} and {height}"},
    {"out-dir", 0, "DIR", parse_text, CHAIN(out_dir),
     .help = "take every path as an input, and write the results there"},
    {"in-place", CHAIN(in_place), .help = "take every path as an input, and replace it, in its own format"},
    {"format", 0, "F", parse_text, CHAIN(format),
     .help = "the output format; default: OUT's extension, else Netpbm"},
    {"background", 0, "C", parse_color, CHAIN(background),
     .help = "what fills new areas, and what alpha is flattened on (default white)"},
    {0},
};

static bool shares_earlier_options(const WriteFormat *const *format) {
    for (const WriteFormat *const *earlier = write_formats; earlier < format; earlier++)
        if ((*earlier)->options == (*format)->options) return true;
    return false;
}

OptionGroup option_group_at(int index) {
    static const OptionGroup general[] = {
        {"Options for every op", .options = command_options, HELD_BY_COMMAND},
        {"Options for a chain's result", .options = chain_options, HELD_BY_CHAIN},
        {"Options for many inputs", .options = batch_options, HELD_BY_COMMAND},
        {"Options for metadata", .options = metadata_options, HELD_FOR_FORMAT},
    };
    if (index < (int)COUNT_OF(general)) return general[index];
    index -= (int)COUNT_OF(general);
    for (const WriteFormat *const *format = write_formats; *format; format++)
        if ((*format)->options && !shares_earlier_options(format) && index-- == 0)
            return (OptionGroup){"Options for writing", (*format)->name, (*format)->options, HELD_FOR_FORMAT};
    return (OptionGroup){0};
}
