#include "ops/table.h"

#include <string.h>

const OpGroup *const op_groups[] = {&source_ops,     &geometry_ops, &color_ops,  &filter_ops, &combine_ops,
                                    &arithmetic_ops, &measure_ops,  &object_ops, &array_ops,  NULL};

const Op *op_at(int index) {
    for (const OpGroup *const *group = op_groups; *group; group++)
        for (const Op *const *op = (*group)->ops; *op; op++)
            if (index-- == 0) return *op;
    return NULL;
}

const Op *op_named(const char *name) {
    for (int i = 0; op_at(i); i++)
        if (strcmp(op_at(i)->name, name) == 0) return op_at(i);
    return NULL;
}
