#include "cli/magick/manual.h"

#include <stdio.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/script.h"
#include "cli/magick/words/table.h"

static const char introduction[] =
    "# ImageMagick's syntax\n\n"
    "Put `gpuimg` in front of a command for ImageMagick 7, and it runs on gpuimg's ops and formats.\n\n"
    "    gpuimg magick in.ppm -auto-orient -resize '800x800>' -strip -quality 82 out.webp\n"
    "    gpuimg magick mogrify -format jpg -thumbnail 200x200 in.ppm\n"
    "    gpuimg magick identify -format '%f %wx%h\\n' in.ppm in.pgm\n\n"
    "The commands are the plain one, `convert`, `mogrify`, `identify`, `montage`, `composite` and `compare`.\n"
    "Sizes, offsets and names equal ImageMagick's, and resampled pixels are close to its own. A word that is\n"
    "not on this page is named in an error before anything is written. No word fetches a URL, runs a program\n"
    "or reads text from a file. `mogrify` works on its files in parallel, and replaces each whole or not at "
    "all.\n\n"
    "The device is chosen as by `--auto`, unless `GPUIMG_DEVICE` says otherwise. The exit status is 0, or 1 "
    "for\n"
    "any failure; `compare` gives 1 for images that differ and 2 for a failure. `-version` and `-help`, which\n"
    "prints this page, stand alone.\n\n"
    "## Leaving scripts as they are\n\n"
    "Called through a link with the name of a command, gpuimg acts as that command. `make install-magick` "
    "puts\n"
    "the links in `PREFIX/lib/gpuimg/magick`, so an installed ImageMagick stays as it is. Put that folder at\n"
    "the front of `PATH` for the scripts that should use gpuimg.\n\n"
    "## Names and values\n\n"
    "| Form | Meaning |\n|---|---|\n"
    "| `FORMAT:PATH`, `-`, `fd:0`, `fd:1` | A format in place of the extension, such as `png:-` or "
    "`PNG32:out.png`; a standard "
    "stream. |\n"
    "| `PATH[0]`, `[1-3]`, `[-1]` | Some of a file's images. |\n"
    "| `in%03d.png[1-9]` | The files with those numbers. |\n"
    "| `PATH[WxH]`, `[WxH+X+Y]` | Resized, or cropped, as it is read. |\n"
    "| `'*.jpg'` | A quoted pattern is expanded. |\n"
    "| `xc:COLOUR`, `canvas:COLOUR` | An image of `-size`. |\n"
    "| `out-%03d.png` | Numbered outputs. Without `%d`, several images become `out-0.png` and so on. |\n"
    "| `%[filename:KEY]` | In an output's name, what `-set` has given the image. |\n"
    "| `out.tmp`, `out` | A temporary file's extension, or none, keeps the input's format. |\n"
    "| `mpr:NAME` | Holds images that are written to it, for later in the command. |\n"
    "| `info:`, `null:` | Prints `-format`; writes nothing. |\n"
    "| `-resize '%[fx:w/2]'` | In the plain command, a word's first value may have escapes if it is a size, "
    "amount or colour. An operator fills them in for each image, and a setting for the first. |\n"
    "| GEOMETRY | `WxH+X+Y` or any part of it, with `%`, `@`, `!`, `^`, `>` or `<`; or `W:H`. |\n"
    "| COLOUR | A name, `#rgb` to `#rrrrggggbbbbaaaa`, `rgb()`, `gray()`, `hsl()` or `hsb()`, each with "
    "optional alpha. "
    "|\n";

static const char differences[] =
    "\n## Known differences\n\n"
    "| Subject | gpuimg |\n|---|---|\n"
    "| Precision | Samples keep the input's depth between operators, where ImageMagick has floating point. |\n"
    "| Colours | They have 8 bits, and so has `xc:`. CMYK becomes sRGB as it is read, though `identify` names "
    "it. |\n"
    "| Files | The bytes differ. A TIFF is compressed unless `-compress None` is given. It has no palette, and "
    "8 or "
    "16 bits, or one for black and white. Group4 is the default for an input of one bit. A BMP is never "
    "compressed. |\n"
    "| PNG | It is reduced to gray or a palette, or loses opaque alpha, only from `-quality 90` up. PNG24 "
    "stores no transparent colour. |\n"
    "| Virtual canvas | Only a PNG stores it. A GIF is read and written whole, and a TIFF has no position. |\n"
    "| JPEG | It is gray only for an image of one channel. A file that is cut short is an error. |\n"
    "| `-background` | Its default is white, whatever a PNG or GIF names. |\n"
    "| WebP | A lossless one has `webp:method=3` by default, not 4: half the time, for a few percent more "
    "bytes. |\n"
    "| Metadata | Makers' notes, previews and Photoshop's own data are dropped. Only JPEG, PNG and TIFF hold "
    "IPTC data, and only JPEG and PNG a comment. |\n"
    "| Animations | Frames are read whole. A frame smaller than the first is written on a clear canvas, and no "
    "frame shows through a later one. |\n"
    "| `-interlace` | A TIFF's channels always stay together, even under Plane. |\n"
    "| `-filter` | A side whose length stays the same is not filtered. |\n"
    "| `-colors` | The palette is libimagequant's, as with `--quick-palette`, and dithering is Floyd and "
    "Steinberg's. |\n"
    "| Bitmaps | One that is resized or filtered becomes gray, in a TIFF too. |\n"
    "| `-type` | It acts where it stands, and again only on the colours of a JPEG or TIFF. Bilevel gives a "
    "TIFF "
    "one bit a pixel. |\n"
    "| `-negate` | An image with a palette keeps its alpha, where ImageMagick does so only in a GIF or PNG. |\n"
    "| `-trim` | An image of one colour becomes one pixel of that colour, not a transparent one. |\n"
    "| `-transpose` | The virtual canvas turns with the image, and is not rescaled. |\n"
    "| `-compose` | Each way follows its published formula. ImageMagick 7.1.2 departs from that for SoftLight, "
    "beside the overlay for Src and Clear, and for several ways where a pixel is translucent. |\n"
    "| Gray | Colour that is laid on a gray image stays in colour, where ImageMagick keeps its red. |\n"
    "| `-composite` | Through a mask, a translucent image below stays more translucent. |\n"
    "| Text | Pango draws it, so it may lie two pixels away, or half its size if it is turned. The "
    "default font is the system's sans-serif. |\n"
    "| `montage` | A row's labels share a line, and one that is too wide loses its middle. |\n"
    "| `-alpha` | Deactivate and Associate drop alpha for good. Disassociate leaves an opaque image as it is. "
    "|\n"
    "| `mogrify` | It goes on after a bad file. An operator after the last file is an error. Files take turns "
    "if their pixels are needed in hand: for `-write`, `jpeg:extent`, or a `-colors` that is not the last "
    "step to a PNG. |\n"
    "| `identify` | The times in its line are zero, and it names no type. A resolution has seven digits. |\n"
    "| `compare` | The images must have one size. Equal ones give status 0 under PSNR too. Figures differ "
    "where pixels are translucent. |\n"
    "| `composite` | An operator between the two files changes only the first. |\n"
    "| `compare`'s picture | Its red is pure, and the rest is faded a little less. |\n"
    "| Exit status | An unknown option gives 1, not 11. |\n";

/* A bar would end the table's cell. */
static void print_code(const char *text) {
    for (; text && *text; text++)
        printf(*text == '|' ? "\\%c" : "%c", *text);
}

static void print_commands(unsigned commands) {
    for (int command = 0; magick_commands[command]; command++)
        if (commands & ONLY_IN(command))
            printf("`%s`%s ", magick_commands[command], commands >> (command + 1) ? "," : ":");
}

/* Prints a word and those that share its row, and returns the next. */
static const Word *print_row(const Word *first) {
    const Word *word = first;
    for (printf("| "); word == first || (word->name && !word->help); word++) {
        printf("%s`%s%s", word == first ? "" : ", ", word->name, word->value ? " " : "");
        print_code(word->value);
        printf("%s%s`", word->second_value ? " " : "", word->second_value ? word->second_value : "");
    }
    printf(" | ");
    print_commands(first->commands);
    for (const char *const *choice = first->value ? first->choices : NULL; choice && *choice; choice++)
        printf("%s%s", *choice, !choice[1] ? ". " : choice[2] ? ", " : " or ");
    printf("%s |\n", first->help);
    return word;
}

static const Property *print_escapes(const Property *first) {
    const Property *property = first;
    for (printf("|"); property == first || (property->print && !property->help); property++) {
        for (const char *letter = property->letters; *letter; letter++)
            printf(" `%%%c`", *letter);
        if (property->name) printf(" `%%[%s]`", property->name);
    }
    printf(" | %s |\n", first->help);
    return property;
}

void print_magick_manual(void) {
    printf("%s", introduction);
    for (const WordGroup *const *group = word_groups; *group; group++) {
        printf("\n## %s\n\n| Word | Meaning |\n|---|---|\n", (*group)->title);
        for (const Word *word = (*group)->words; word->name;)
            word = print_row(word);
    }
    printf("\n## Keys of -define\n\n| Key | Meaning |\n|---|---|\n");
    for (const Option *key = define_keys; key->help; key++) {
        printf("| `%s=", key->name);
        print_code(key->value);
        printf("` | %s |\n", key->help);
    }
    printf("\n## Escapes\n\n| Escape | Meaning |\n|---|---|\n");
    for (const Property *const *table = property_tables; *table; table++)
        for (const Property *property = *table; property->print;)
            property = print_escapes(property);
    printf(
        "| `%%[pixel:p{X,Y}]` `%%[pixel:u]` | A pixel's colour; `u` is the first. X and Y may be formulas. |\n"
        "| `%%[hex:p{X,Y}]` `%%[hex:u]` | The same in hexadecimal. |\n"
        "| `%%[fx:FORMULA]` | Arithmetic, comparisons, `&&`, `\\|\\|` and `?:` on numbers, w, h, page.x, "
        "page.y, page.width, page.height, n, t, quantumrange, mean, standard_deviation, minima and maxima, "
        "with min, max, int, floor, ceil, round, abs and sqrt. `u.w` is of the first image, and `v.w` of the "
        "second. |\n"
        "| `%%[EXIF:NAME]` | A field of the EXIF data; `*` lists all. |\n"
        "| `%%[IPTC:RECORD:NUMBER]` | A field of the IPTC data, such as 2:120 for the caption. |\n"
        "| `%%%%` `\\n` | A percent sign; a new line. |\n%s",
        differences);
}
