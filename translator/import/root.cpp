#include "import/root.h"

#include "clr/source_names.h"

namespace cudafy::import {

void Root::note_made(const ClrType* type) {
    revision_ += add_once(made_, type) ? 1 : 0;
    if (!is_closure(*type)) {
        note_class(type);
    }
}

Root::Sharing Root::sharing(const FieldRef& field) const {
    const auto known = shared_.find(key_of(field));
    return known != shared_.end() ? known->second : Sharing::None;
}

void Root::share(const FieldRef& field, Sharing sharing) {
    if (Sharing& known = shared_[key_of(field)]; known < sharing) {
        known = sharing;
        ++revision_;
        set(Mode::HasGraph);
    }
}

} // namespace cudafy::import
