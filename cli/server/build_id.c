#include "cli/server/build_id.h"

#include <link.h>
#include <string.h>

/* The first object that the loader lists is the program. */
static int copy_build_id(struct dl_phdr_info *program, size_t size, void *id) {
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE) continue;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers */
        const uint8_t *at = (const uint8_t *)(program->dlpi_addr + segment->p_vaddr),
                      *end = at + segment->p_memsz;
        while (at + sizeof(ElfW(Nhdr)) <= end) {
            const ElfW(Nhdr) *note = (const void *)at;
            const uint8_t *contents = at + sizeof *note + round_up(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID)
                memcpy(id, contents, (size_t)min64(note->n_descsz, BUILD_ID_BYTES));
            at = contents + round_up(note->n_descsz, 4);
        }
    }
    return 1;
}

void own_build_id(uint8_t id[BUILD_ID_BYTES]) {
    memset(id, 0, BUILD_ID_BYTES);
    dl_iterate_phdr(copy_build_id, id);
}

bool is_own_build(const uint8_t id[BUILD_ID_BYTES]) {
    uint8_t own[BUILD_ID_BYTES];
    own_build_id(own);
    return memcmp(own, id, sizeof own) == 0;
}
