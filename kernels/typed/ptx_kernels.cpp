#include "kernels/typed/ptx_kernels.hpp"

#include <fmt/format.h>

#include "kernels/graph/ptx.hpp"

namespace pendula {
namespace {

// The oldest that any supported toolkit targets. A driver compiles it for whatever card it has.
constexpr std::string_view ptx_header = ".version 6.0\n.target sm_50\n.address_size 64\n";

// Leaves the thread's number in %thread.
constexpr std::string_view kernel_opening = R"(.reg .pred %p, %q;
.reg .b32 %thread, %count, %place, %i, %j;
.reg .b64 %lane, %stride, %at;
mov.u32 %i, %ctaid.x;
mov.u32 %j, %ntid.x;
mov.u32 %thread, %tid.x;
mad.lo.u32 %thread, %i, %j, %thread;
ld.param.u32 %count, [count];
)";

class PtxWriter {
  public:
    explicit PtxWriter(const TypedKernel& kernel)
        : kernel_(kernel), shape_(kernel.shape), bits_(bits_in(kernel.step.precision)) {}

    std::string text() {
        text_ = ptx_header;
        write_seed();
        write_advance();
        return std::move(text_);
    }

  private:
    template <class... Values>
    void add(fmt::format_string<const Values&...> format, const Values&... values) {
        text_ += fmt::format(format, values...) + '\n';
    }

    // From %place.
    void find_lane() {
        add("ld.param.u64 %lane, [rows];\nmad.wide.u32 %lane, %place, {0}, %lane;\nmul.wide.u32 %stride, %count, {0};",
            bits_ / 8);
    }

    void load(const std::string& target, int row) {
        add("mad.lo.u64 %at, %stride, {}, %lane;\nld.global.b{} {}, [%at];", row, bits_, target);
    }
    void store(int row, const std::string& source) {
        add("mad.lo.u64 %at, %stride, {}, %lane;\nst.global.b{} [%at], {};", row, bits_, source);
    }

    void write_seed() {
        const PtxBody seed(kernel_.seed, "seed");
        add(".visible .entry seed(.param .u64 rows, .param .u32 count, .param .u64 sources, .param .u32 first, .param "
            ".u32 width)");
        add("{{\n{}.reg .b32 %col, %row, %narrow;\n.reg .b64 %sources;\n{}", seed.declaration(), kernel_opening);
        text_ += R"(setp.ge.u32 %p, %thread, %count;
@%p bra END;
mov.u32 %place, %thread;
ld.param.u64 %sources, [sources];
ld.param.u32 %i, [first];
ld.param.u32 %j, [width];
add.u32 %i, %i, %thread;
rem.u32 %col, %i, %j;
div.u32 %row, %i, %j;
)";
        find_lane();
        text_ += seed.instructions([](const GraphNode& input, const std::string& target) {
            const std::size_t offset = input.index * sizeof(SeedSource);
            return fmt::format(R"(ld.global.u64 %at, [%sources+{}];
ld.global.u32 %i, [%sources+{}];
ld.global.u32 %j, [%sources+{}];
mad.wide.u32 %at, %col, %i, %at;
mad.wide.u32 %at, %row, %j, %at;
ld.global.b64 {}, [%at];
)",
                               offset, offset + offsetof(SeedSource, col_bytes),
                               offset + offsetof(SeedSource, row_bytes), target);
        });
        for (int row = 0; row < shape_.state_rows() + shape_.fixed_rows; ++row) {
            if (bits_ == 32) add("cvt.rn.f32.f64 %narrow, {};", seed.output(row));
            store(row, bits_ == 32 ? "%narrow" : seed.output(row));
        }
        add("END:\nret;\n}}");
    }

    // The state stays in registers from the round's first step to its last.
    void write_advance() {
        const PtxBody step(kernel_.step, "step"), watch(kernel_.watch, "watch");
        const auto from_registers = [this](const GraphNode& input, const std::string& target) {
            return fmt::format("mov.b{} {}, %{}{};\n", bits_, target, input.level == Level::lane ? "fixed" : "state",
                               input.index);
        };
        const auto take_next_state = [&] {
            for (int row = 0; row < shape_.numbers(); ++row) add("mov.b{} %state{}, {};", bits_, row, step.output(row));
        };
        const auto take_readings = [&](int first_row) {
            text_ += watch.instructions(from_registers);
            for (int i = 0; i < shape_.readings; ++i) store(first_row + i, watch.output(i));
        };

        add(".visible .entry advance(.param .u64 rows, .param .u32 count, .param .u64 live, .param .u32 live_count, "
            ".param .u64 steps, .param .u64 stops, .param .u32 length)");
        add("{{\n{0}{1}.reg .b{2} %state<{3}>;\n.reg .b{2} %fixed<{4}>;\n.reg .b32 %now, %last;\n.reg .b64 "
            "%now_at;\n{5}",
            step.declaration(), watch.declaration(), bits_, shape_.numbers(), shape_.fixed_rows, kernel_opening);
        text_ += R"(ld.param.u32 %i, [live_count];
setp.ge.u32 %p, %thread, %i;
@%p bra END;
ld.param.u64 %at, [live];
mad.wide.u32 %at, %thread, 4, %at;
ld.global.u32 %place, [%at];
ld.param.u64 %now_at, [steps];
mad.wide.u32 %now_at, %place, 4, %now_at;
ld.global.u32 %now, [%now_at];
ld.param.u64 %at, [stops];
mad.wide.u32 %at, %place, 4, %at;
ld.global.u32 %last, [%at];
ld.param.u32 %i, [length];
add.u32 %i, %i, %now;
min.u32 %last, %last, %i;
)";
        find_lane();
        for (int row = 0; row < shape_.numbers(); ++row) load(fmt::format("%state{}", row), row);
        for (int row = 0; row < shape_.fixed_rows; ++row) load(fmt::format("%fixed{}", row), shape_.state_rows() + row);

        add("STEP:\n{}add.u32 %now, %now, 1;", step.instructions(from_registers));
        add("setp.lt.s{} %p, {}, 0;\nsetp.eq.u32 %q, %now, %last;\nor.pred %p, %p, %q;\n@%p bra DONE;", bits_,
            step.output(shape_.alert_row()));
        take_next_state();
        add("bra STEP;\nDONE:\nst.global.u32 [%now_at], %now;");
        for (int row = 0; row <= shape_.alert_row(); ++row) store(row, step.output(row));
        if (shape_.kind == ValueKind::event_time) take_readings(shape_.state_rows() + shape_.fixed_rows);
        take_next_state();
        take_readings(shape_.first_reading());
        add("END:\nret;\n}}");
    }

    const TypedKernel& kernel_;
    Shape shape_;
    int bits_;
    std::string text_;
};

}  // namespace

std::string ptx_kernels(const TypedKernel& kernel) {
    return PtxWriter(kernel).text();
}

}  // namespace pendula
