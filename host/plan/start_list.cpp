#include "host/plan/start_list.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/base/error.hpp"
#include "host/base/threads.hpp"

namespace pendula {
namespace {

// A table that takes no more steps than these under this shift, in radians, gets it, and with it f64. That costs well
// under a second, and a row's value then hardly depends on the rows around it.
constexpr double fine_shift = 1e-9;
constexpr double affordable_steps = 2e8;

bool is_angle(const StartColumn& column) {
    return column.row->kind == Kind::angle;
}

}  // namespace

StartList::StartList(Settings settings, std::vector<StartColumn> columns)
    : settings_(std::move(settings)), columns_(std::move(columns)), base_(make_setup(settings_)), extreme_(base_) {
    for (const StartColumn& column : columns_) {
        if (column.row->slot == slot::damping) extreme_[slot::damping] = 0;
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
            largest = std::max(largest, 2 * std::numbers::pi * std::fabs(turns - std::round(turns)));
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
        if (at == 0 || !only_angles_vary) {
            for (std::size_t i = 0; i < width; ++i) {
                if (!is_angle(columns_[i])) setup[columns_[i].row->slot] = row[i];
            }
            scales = requirements_of_pendulum(*settings_.model, setup, settings_.t_max).scales;
            if (!(scales.conditioning > 0)) throw InputError("start {} has an arm without inertia", rows_ + 1);
            hardest_ = rows_ == 0 ? scales : harder(hardest_, scales);
            extreme_[slot::damping] = std::max(extreme_[slot::damping], setup[slot::damping]);
            extreme_[slot::g] = std::min(extreme_[slot::g], setup[slot::g]);
            all_are_damped_ = all_are_damped_ && setup[slot::damping] > 0;
        }
        extent_ = std::max(extent_, distance(row, first_row_, scales.fastest_rate));
        if (const double gap = distance(row, last_row_, scales.fastest_rate); gap > 0)
            least_gap_ = std::min(least_gap_, gap);
        std::ranges::copy(row, last_row_.begin());
    }
}

// As in a map, errors must stay under a small part of the whole, and under half the way to a neighbour.
Job StartList::plan(std::vector<std::string>& warnings) const {
    if (rows_ == 0) throw InputError("there are no starts");
    check_energy_is_kept(settings_, extreme_);
    const double shift = extent_ == 0 ? 1 : std::min(2 * extent_ / promised_parts, least_gap_ / 2);
    if (shift < finest_shift)
        warnings.emplace_back("some starts are so close together that rounding decides how they part");
    const Requirements requirements =
        with_measure({.scales = hardest_, .t_max = settings_.t_max, .shift = shift}, settings_, all_are_damped_);
    Numerics automatic = first_guess(requirements);
    Requirements fine = requirements;
    fine.shift = std::min(shift, fine_shift);
    const Numerics best = first_guess(fine);
    if (!settings_.dt && !settings_.precision &&
        static_cast<double>(rows_) * settings_.t_max / best.dt <= affordable_steps)
        automatic = best;
    return make_job(settings_, extreme_, requirements, automatic, warnings);
}

Starts StartList::starts_of(std::span<const double> batch) const {
    const std::size_t width = columns_.size();
    const auto rows = static_cast<int>(batch.size() / width);
    Starts starts(base_, 1, rows);
    for (std::size_t i = 0; i < width; ++i) {
        const StartColumn& column = columns_[i];
        const std::span<double> values = starts.column(column.row->slot, Along::y);
        if (!is_angle(column)) {
            for (int row = 0; row < rows; ++row) values[row] = batch[row * width + i];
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
