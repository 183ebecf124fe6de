#include "host/system/catalog.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "kernels/registry.hpp"

namespace pendula {

const std::vector<ModelEntry>& models() {
    static const auto entries = [] {
        std::vector<ModelEntry> list;
        Models::for_each([&]<class ModelTag>(int index, ModelTag) {
            using Model = typename ModelTag::template On<double>;
            for (const ModelInfo& info : Model::variants) list.push_back({info, index, &Model::scales});
        });
        return list;
    }();
    return entries;
}

const std::vector<MeasureEntry>& measures() {
    static const auto entries = [] {
        std::vector<MeasureEntry> list;
        Measures::for_each(
            [&]<class MeasureTag>(int index, MeasureTag) { list.push_back({info_of<MeasureTag>, index}); });
        return list;
    }();
    return entries;
}

const MeasureEntry& usual_measure(const ModelInfo& model) {
    return *std::ranges::find_if(measures(), [&](const MeasureEntry& measure) { return measure.suits(model); });
}

bool lists(std::string_view parameters, std::string_view name) {
    return std::ranges::count(split(parameters, ' '), name) > 0;
}

}  // namespace pendula
