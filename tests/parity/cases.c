/* One row for each path through a kernel or a CPU variant. */
#include "tests/parity/cases.h"

#include <stddef.h>

const Case cases[] = {
    {"reflect -h"},
    {"reflect -v"},
    {"reflect -h -v"},
    {"transpose"},
    {"rotate 90"},
    {"rotate 270"},
    {"reflect -v then rotate 90 then enlarge 2 then transpose then sum --channels", .small_only = true},
    {"enlarge 2"},
    {"enlarge 3x1"},
    {"enlarge 4x3", .small_only = true},
    {"enlarge 1x2"},
    {"enlarge 7x2", .small_only = true},
    {"enlarge 70x1", .small_only = true},
    {"init SIZE --value 77"},
    {"init SIZE --value 777 --maxval 1000"},
    {"init SIZE --color #102030"},
    {"init SIZE --color #1020f1 --maxval 60000"},
    {"sum"},
    {"sum --channels"},
    {"mandel --size SIZE"},
    {"mandel --size SIZE --view 2 --iter 77 --format npy"},
    {"mandel --size SIZE --iter 1 --format npy"},
    {"mandel --size SIZE --iter 9001 --format npy", .small_only = true},
    {"gray"},
    {"depth 255"},
    {"depth 200"},
    {"depth 4095"},
    {"convert --format ppm --background #4080c1"},
    {"convert --format pbm"},
    {"enlarge 2x3 then reflect -h -v then enlarge 1x2 then sum --channels", .small_only = true},
    {NULL},
};
