#include "host/plan/start_list.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/threads.hpp"
#include "host/plan/motion_survey.hpp"

namespace pendula {
namespace {

bool is_angle(const StartColumn& column) {
    return column.row->kind == Kind::angle;
}

}  // namespace

StartList::StartList(Settings settings, std::vector<StartColumn> columns)
    : settings_(std::move(settings)), columns_(std::move(columns)), base_(make_setup(settings_)), extreme_(base_) {
    specialise(settings_,
               [&](const Parameter& each) { return std::ranges::contains(columns_, &each, &StartColumn::row); });
    for (const StartColumn& column : columns_) {
        if (std::ranges::contains(loss_slots, column.row->slot)) extreme_[column.row->slot] = 0;
        if (column.row->slot == slot::g) extreme_[slot::g] = infinity;
    }
    check_measure_is_defined(settings_, extreme_);
}

double StartList::distance(std::span<const double> a, std::span<const double> b, double fastest_rate) const {
    double largest = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (a[i] == b[i]) continue;
        const StartColumn& column = columns_[i];
        const double gap = std::fabs(a[i] - b[i]);
        if (is_angle(column)) {
            const double turns = gap / (column.in_radians ? 2 * std::numbers::pi : 360);
            largest = std::max(largest,
                               2 * std::numbers::pi * std::fabs(turns - (column.row->wraps() ? std::round(turns) : 0)));
        } else {
            largest = std::max(
                largest, gap / typical_size(*column.row, std::max(std::fabs(a[i]), std::fabs(b[i])), fastest_rate));
        }
    }
    return largest;
}

void StartList::survey(std::span<const double> batch) {
    const std::size_t width = columns_.size();
    const bool only_angles_vary = std::ranges::all_of(columns_, is_angle);  // a model's scales do not depend on them
    if (rows_ == 0 && !batch.empty()) first_row_ = last_row_ = {batch.begin(), batch.begin() + width};
    Setup setup = base_;
    ModelScales scales{};
    for (std::size_t at = 0; at < batch.size(); at += width, ++rows_) {
        const std::span row = batch.subspan(at, width);
        if (!settings_.model->is_typed() && (at == 0 || !only_angles_vary)) {
            for (std::size_t i = 0; i < width; ++i) {
                if (!is_angle(columns_[i])) setup[columns_[i].row->slot] = row[i];
            }
            scales = requirements_of_pendulum(*settings_.model, setup, settings_.t_max).scales;
            if (!(scales.conditioning > 0)) throw InputError("start {} has an arm without inertia", rows_ + 1);
            hardest_ = rows_ == 0 ? scales : harder(hardest_, scales);
            if (scales.fastest_rate / scales.conditioning > hardest_rate_) {
                hardest_rate_ = scales.fastest_rate / scales.conditioning;
                hardest_row_.assign_range(row);
            }
            for (const int loss : loss_slots) extreme_[loss] = std::max(extreme_[loss], setup[loss]);
            extreme_[slot::g] = std::min(extreme_[slot::g], setup[slot::g]);
            all_are_damped_ = all_are_damped_ && loses_energy(setup);
        }
        extent_ = std::max(extent_, distance(row, first_row_, scales.fastest_rate));
        if (const double gap = distance(row, last_row_, scales.fastest_rate); gap > 0)
            least_gap_ = std::min(least_gap_, gap);
        std::ranges::copy(row, last_row_.begin());
        draw(row);
    }
}

// Multiples of the golden ratio spread evenly, even over a table that is a grid.
void StartList::draw(std::span<const double> row) {
    const std::uint64_t lot = rows_ * 0x9e3779b97f4a7c15;
    if (drawn_.size() == most_sample_starts) {
        if (lot > drawn_.rbegin()->first) return;
        drawn_.erase(std::prev(drawn_.end()));
    }
    drawn_[lot].assign_range(row);
}

void StartList::end_survey() {
    if (!settings_.model->is_typed() || rows_ == 0) return;
    survey_motion(settings_, sample(surveyed_starts).starts);
    hardest_ = requirements_of_motion(settings_.motion, settings_.t_max).scales;
    all_are_damped_ = false;
}

// As in a map, errors must stay under a small part of the whole, and under half the way to a neighbour.
Requirements StartList::requirements() const {
    if (rows_ == 0) throw InputError("there are no starts");
    check_energy_is_kept(settings_, extreme_);
    const double shift = std::min(2 * (extent_ > 0 ? extent_ : std::numbers::pi) / promised_parts, least_gap_ / 2);
    return with_measure({.scales = hardest_, .t_max = settings_.t_max, .shift = shift}, settings_, all_are_damped_);
}

Sample StartList::sample(int most_starts) const {
    std::vector<double> batch;
    if (std::cmp_greater(rows_, most_starts)) batch = hardest_row_;
    for (const std::vector<double>& row :
         drawn_ | std::views::values | std::views::take(most_starts - (batch.empty() ? 0 : 1)))
        batch.append_range(row);

    Sample result;
    const Starts starts = starts_of(batch);
    const Source source = starts.source();
    for (std::uint32_t i = 0; i < source.size(); ++i) result.starts.push_back(pendula::sample(source, i));
    for (const QuantityValue& each : settings_.quantities) {
        constexpr std::size_t most_shifts = 4;
        const bool is_angle = each.row->kind == Kind::angle;
        if (each.row->group != Group::start || !(is_angle || settings_.model->is_typed()) ||
            result.shifts.size() == most_shifts)
            continue;
        const double size = is_angle ? 1 : settings_.motion.sizes.at(each.row->slot);
        result.shifts.push_back({each.row, size * std::max(requirements().shift, finest_shift)});
    }
    return result;
}

Starts StartList::starts_of(std::span<const double> batch) const {
    const std::size_t width = columns_.size();
    const auto rows = static_cast<int>(batch.size() / width);
    Starts starts(base_, 1, rows);
    for (std::size_t i = 0; i < width; ++i) {
        const StartColumn& column = columns_[i];
        const std::span<double> values = starts.column(column.row->slot, Along::y);
        if (!column.row->is_direction()) {
            const double turn = column.in_radians ? 2 * std::numbers::pi : 360;
            for (int row = 0; row < rows; ++row) {
                const double value = batch[row * width + i];
                values[row] = column.row->wraps() ? std::remainder(value, turn) : value;
                if (is_angle(column) && !column.in_radians) values[row] = values[row] / 180 * std::numbers::pi;
            }
            continue;
        }
        const std::span<double> sines = starts.column(slot::sine_of(column.row->slot), Along::y);
        parallel_for(rows, 4096, [&](int row) {
            const double angle = batch[row * width + i];
            const auto [cos, sin] = column.in_radians ? direction_of_radians(angle) : direction_of_degrees(angle);
            values[row] = cos;
            sines[row] = sin;
        });
    }
    return starts;
}

}  // namespace pendula
