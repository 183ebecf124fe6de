// Tables of starts, below the command that reads them.
#include <unistd.h>
#include <filesystem>
#include <fstream>

#include "host/files/table_run.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

using Cells = std::vector<std::vector<std::string>>;

TEST(Csv, PiecesMayEndAnywhere) {
    const std::string_view text = "a,\"b\r\n\"\"c\"\r\n\r\n,,\r\n1,,3,\r4";
    const Cells expected{{"1", "a", "b\r\n\"c"}, {"4", "1", "", "3"}, {"5", "4"}};  // each with its number
    for (std::size_t length = 1; length <= text.size(); ++length) {
        CsvParser parser(',');
        Cells got;
        for (std::size_t at = 0; at < text.size() + length; at += length) {
            at < text.size() ? parser.add(text.substr(at, length)) : parser.finish();
            const CsvRows rows = parser.take_rows();
            for (int row = 0; row < rows.count(); ++row) {
                got.push_back({std::to_string(rows.number(row))});
                for (int column = 0; column < rows.width(row); ++column)
                    got.back().emplace_back(rows.cell(row, column));
            }
        }
        EXPECT_EQ(got, expected) << length;
    }
}

TEST(Columns, AnAngleInADoubleHasThePreciseDirection) {
    Dice dice(11);
    for (int trial = 0; trial < 3000; ++trial) {
        const double degrees =
            trial < 20 ? 45.0 * (trial - 10) : dice.between(-1, 1) * std::pow(10, dice.between(-5, 9));
        const CosineAndSine truth = Precise(degrees).direction(), fast = direction_of_degrees(degrees);
        ASSERT_EQ(std::pair(fast.cos, fast.sin), std::pair(truth.cos, truth.sin)) << degrees;
        ASSERT_NEAR(direction_of_radians(degrees).sin, std::sin(degrees), 4e-16) << degrees;
    }
}

TEST(Fuzz, AMangledTableIsRunWholeOrRefused) {
    const std::filesystem::path path = fmt::format("{}pendula-table-{}.csv", ::testing::TempDir(), getpid());
    const Settings settings = settings_of(recipe_of("measure=state t-max=0.01 dt=0.01"));
    Dice dice(12);
    int accepted = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const std::string valid = trial % 2 == 0 ? "title\r\n\"θ₁ (°)\",m2,note\r\n1.5,2,\"a,b\"\r\n-pi/2,1e0,\r\n"
                                                 : "theta1_rad;l2\n1,5;2\n\n3;4\n";
        std::ofstream(path, std::ios::binary) << mutated(valid, dice);
        refusal([&] {
            StartsTable table(path, *settings.model);
            TableRun run(table, settings);
            CsvParser output(',');
            run.write(*open_cpu_engine(1), [&](std::string_view text) { output.add(text); });
            ASSERT_EQ(output.rows().count(), run.rows() + 1);
            for (int row = 1; row < output.rows().count(); ++row)
                EXPECT_EQ(output.rows().width(row), output.rows().width(0));
            ++accepted;
        });
    }
    std::filesystem::remove(path);
    EXPECT_GT(accepted, 30);
    EXPECT_LT(accepted, 270);
}

}  // namespace
}  // namespace pendula::testing
