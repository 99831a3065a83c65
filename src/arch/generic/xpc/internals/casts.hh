#ifndef XPC_BINDING_INTERNALS_CASTS_HH
#define XPC_BINDING_INTERNALS_CASTS_HH

#include <pybind11/pybind11.h>

#include <algorithm>

namespace xpc
{

/**
 * Speeds up gem5's calls from Python on objects of this class. To find such an
 * object's SimObject, pybind11 tries each of the hundreds of subclasses in
 * turn, at every call, which is about half of gem5's start. This puts the
 * class first in that search.
 */
inline void
searchFirst(pybind11::handle type)
{
    namespace detail = pybind11::detail;
    auto *derived = reinterpret_cast<PyTypeObject *>(type.ptr());
    const detail::type_info *own = detail::get_type_info(derived);
    if (!own)
        return;
    for (const pybind11::handle base : pybind11::handle(derived->tp_bases)) {
        auto *above = detail::get_type_info(
            reinterpret_cast<PyTypeObject *>(base.ptr()));
        if (!above)
            continue;
        auto &casts = above->implicit_casts;
        std::stable_partition(casts.begin(), casts.end(), [own](auto &cast) {
            return *cast.first == *own->cpptype;
        });
        searchFirst(base);
    }
}

} // namespace xpc

#endif // XPC_BINDING_INTERNALS_CASTS_HH
