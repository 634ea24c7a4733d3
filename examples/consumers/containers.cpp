// Standard containers, a table that frees itself, and lookups from the program's own loop:
//     g++ containers.cpp $(pkg-config --cflags --libs ferry)
#include <ferry.h>
#include <ferry/access.h>
#include <ferry/lookup.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

static void check(ferry_status status)
{
    if (status != FERRY_OK)
        throw std::runtime_error(ferry_last_error());
}

static ferry_view in(const std::vector<double> &v) { return ferry_in_f64(v.data(), static_cast<int64_t>(v.size())); }
static ferry_view out(std::vector<double> &v) { return ferry_out_f64(v.data(), static_cast<int64_t>(v.size())); }

int main()
{
    const std::vector<double> knots{0, 1, 2}, values{0, 10, 40}, x{0.5, 1.5, 3}, expected{5, 25, 40};
    ferry_table *created;
    check(ferry_table_create(&created, in(knots), in(values), nullptr, FERRY_HOST));
    const std::unique_ptr<ferry_table, decltype(&ferry_table_destroy)> table(created, ferry_table_destroy);

    std::vector<double> together(x.size()), one_by_one;
    check(ferry_table_eval(out(together), in(x), table.get()));

    ferry_lookup lookup;
    check(ferry_table_lookup(&lookup, table.get()));
    for (const double query : x)
        one_by_one.push_back(ferry_evaluate(&lookup, ferry_locate(&lookup, query), 0));

    std::cout << "C++: " << together[0] << ' ' << together[1] << ' ' << together[2] << '\n';
    return together != expected || one_by_one != expected;
}
