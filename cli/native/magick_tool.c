#include "cli/magick/magick.h"
#include "cli/native/tools.h"

static Status run(Words words, Error *error) {
    return run_magick(COMMAND_MAGICK, (int)(words.end - words.next), words.next, error);
}

const Tool magick_tool = {
    .name = "magick",
    .summary = "Run a command that was written for ImageMagick",
    .arguments = "[convert|mogrify|identify|montage|composite|compare] WORD...",
    .examples = "gpuimg magick in.ppm -resize '200x200>' -quality 82 out.jpg\n"
                "gpuimg magick -help",
    .options = (const Option[]){{0}},
    .run = run,
};
