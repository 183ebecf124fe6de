// What kernel_list.hpp is written with.
#pragma once

#include <type_traits>

// nvcc 13.0 crashes on these checks and 12.0 cannot read them, so they are left to the host compiler.
#ifndef __CUDACC__
#include "kernels/concepts.hpp"
#endif

namespace pendula::inline PENDULA_TARGET {

template <class... Entries>
struct TypeList {
    // Calls visitor(index, entry) for each.
    template <class Visitor>
    static void for_each(Visitor visitor) {
        int index = 0;
        (visitor(index++, Entries{}), ...);
    }

    template <class Visitor>
    static void visit(int wanted, Visitor visitor) {
        for_each([&](int index, auto entry) {
            if (index == wanted) visitor(entry);
        });
    }

    template <class Wanted>
    static int index_of() {
        int found = 0;
        for_each([&]<class Entry>(int index, Entry) { found = std::is_base_of_v<Wanted, Entry> ? index : found; });
        return found;
    }
};

// Carries a class template of one parameter as a type.
template <template <class> class Template>
struct Tag {
    template <class Parameter>
    using On = Template<Parameter>;
};

template <template <class> class... Each>
using MeasureList = TypeList<Tag<Each>...>;

template <template <class> class Model, template <class> class... Offered>
struct Compiled : Tag<Model> {
#ifndef __CUDACC__
    static_assert(IsModel<Model>);
    static_assert((IsMeasureOf<Offered, Model> && ...));
#endif

    template <class MeasureTag>
    static constexpr bool offers = (std::is_same_v<MeasureTag, Tag<Offered>> || ...);
};

}  // namespace pendula::inline PENDULA_TARGET
