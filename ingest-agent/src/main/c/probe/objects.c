#include "probe/objects.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int first_late_position;

// From the linker. The code lies between this and the dynamic section.
INTERNAL const char __ehdr_start[];

struct search {
  int position;
  const void *address;
  int passed;
  struct object *found;
};

static const ElfW(Phdr) * segment_holding(const struct dl_phdr_info *image, const void *address) {
  for (const ElfW(Phdr) *each = image->dlpi_phdr; each < image->dlpi_phdr + image->dlpi_phnum;
       each++) {
    word offset = (word)address - image->dlpi_addr - each->p_vaddr;
    if (each->p_type == PT_LOAD && offset < each->p_memsz) return each;
  }
  return NULL;
}

static const ElfW(Phdr) * segment_of(const struct dl_phdr_info *image, ElfW(Word) type) {
  for (size_t i = 0; i < image->dlpi_phnum; i++) {
    if (image->dlpi_phdr[i].p_type == type) return &image->dlpi_phdr[i];
  }
  return NULL;
}

static int visit_object(struct dl_phdr_info *image, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  int position = search->passed++;
  bool wanted = search->address ? segment_holding(image, search->address) != NULL
                                : position == search->position;
  if (wanted) *search->found = (struct object){position, *image};
  return wanted;
}

void count_startup_objects(void) {
  struct search none = {.position = -1};
  dl_iterate_phdr(visit_object, &none);
  first_late_position = none.passed;
}

bool object_at(int position, struct object *found) {
  return dl_iterate_phdr(visit_object, &(struct search){.position = position, .found = found});
}

bool object_holding(const void *address, struct object *found) {
  return address &&
         dl_iterate_phdr(visit_object, &(struct search){.address = address, .found = found});
}

bool object_holds(const struct object *object, const void *address) {
  return segment_holding(&object->image, address) != NULL;
}

int position_of(const void *address) {
  struct object object;
  return object_holding(address, &object) ? object.position : -1;
}

bool is_in_probe(const void *address) {
  return (word)address >= (word)__ehdr_start && (word)address < (word)_DYNAMIC;
}

static const ElfW(Dyn) * dynamic_section(const struct object *object) {
  static const ElfW(Dyn) EMPTY = {.d_tag = DT_NULL};
  const ElfW(Phdr) *segment = segment_of(&object->image, PT_DYNAMIC);
  return segment ? (const void *)(object->image.dlpi_addr + segment->p_vaddr) : &EMPTY;
}

word dynamic_entry(const struct object *object, ElfW(Sxword) tag) {
  const ElfW(Dyn) *entry = dynamic_section(object);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The loader has made these addresses absolute, unless it could not write to them.
void *dynamic_table(const struct object *object, ElfW(Sxword) tag) {
  word address = dynamic_entry(object, tag), base = object->image.dlpi_addr;
  return (void *)(address < base ? address + base : address);
}

static bool has_file_name(const struct object *object, const char *path) {
  return strcmp(basename(object->image.dlpi_name), basename(path)) == 0;
}

static bool needs(const struct object *object, const struct object *library) {
  const char *names = dynamic_table(object, DT_STRTAB);
  for (const ElfW(Dyn) *entry = dynamic_section(object); entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_NEEDED && has_file_name(library, names + entry->d_un.d_val)) return true;
  }
  return false;
}

// A library comes after the first object that needs it. One with an earlier namesake was not
// needed, but opened by its path.
struct object opened_with(struct object object) {
  struct object earlier, first_user = object;
  for (int position = object.position - 1; position >= 0; position--) {
    if (!object_at(position, &earlier)) continue;
    if (has_file_name(&earlier, object.image.dlpi_name)) return object;
    if (position >= first_late_position && needs(&earlier, &object)) first_user = earlier;
  }
  return first_user.position == object.position ? object : opened_with(first_user);
}

static word page_of(word address) { return address & -(word)getpagesize(); }

static bool is_sealed_after_relocation(const struct dl_phdr_info *image, word address) {
  const ElfW(Phdr) *segment = segment_of(image, PT_GNU_RELRO);
  if (!segment) return false;
  word start = image->dlpi_addr + segment->p_vaddr;
  return address >= page_of(start) && address < page_of(start + segment->p_memsz);
}

bool set_writable(const struct object *object, const void *place, bool writable) {
  const ElfW(Phdr) *segment = segment_holding(&object->image, place);
  if (!segment) return false;
  if (segment->p_flags & PF_W && !is_sealed_after_relocation(&object->image, (word)place)) {
    return true;
  }
  int access = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0) | (writable ? PROT_WRITE : 0);
  return mprotect((void *)page_of((word)place), 1, access) == 0;
}
