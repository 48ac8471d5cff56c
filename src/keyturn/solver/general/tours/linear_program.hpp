// A small linear program, solved by the dual simplex method with steepest-edge pricing and a dense inverse.
//
// It minimises a cost over columns from 0 to 1. Each row keeps a sum of some columns within two ends. Every variable
// is thus bounded, so any dual values at all give a lower bound. `bound` computes that from the original data, and
// rounding errors in the simplex method can only weaken it.
#pragma once

#include <cmath>

#include "search/meter.hpp"

namespace keyturn::general {

class LinearProgram {
  public:
    struct Variable {  // a column, or the sum of a row
        double value, low, high;
        double reduced_cost;  // of a row, its dual value
        int position;         // in the basis, or NONBASIC
        int cost, name;       // of a column
        bool is_cut;          // of a row
    };
    static constexpr int NONBASIC = -1;
    static constexpr double TOLERANCE = 1e-6;
    Vector<Variable> variables;  // the columns first
    int columns = 0;
    int64_t operations = 0;  // of arithmetic so far, roughly

    explicit LinearProgram(Meter& meter) : variables(meter), meter(meter) { starts.push(0); }

    // A copy without the cuts that are slack, and the columns that no solution of up to `most_cost` can have at 1.
    LinearProgram(LinearProgram& other, double most_cost) : LinearProgram(other.meter) {
        double room = most_cost - other.bound();
        Vector<int> renamed(meter, other.variables.size, NONBASIC), kept_rows(meter);
        for (int index = 0; index < other.variables.size; index++) {
            const Variable& each = other.variables[index];
            bool is_column = index < other.columns, is_basic = each.position != NONBASIC;
            if (is_column ? !is_basic && each.value == 0 && other.alphas[index] > room
                          : is_basic && each.is_cut && each.value < each.high - TOLERANCE)
                continue;
            renamed[index] = int(variables.size);
            variables.push(each);
            columns += is_column;
            if (is_column) continue;
            kept_rows.push(index - other.columns);
            for (int column : other.row(index - other.columns))
                if (renamed[column] != NONBASIC) members.push(renamed[column]);
            starts.push(int(members.size));
        }
        for (int position = 0; position < other.rows(); position++) {
            int index = renamed[other.basis[position]];
            if (index == NONBASIC) continue;
            variables[index].position = int(basis.size);
            basis.push(index);
            weights.push(other.weights[position]);
        }
        widen();
        for (int index = 0; index < other.variables.size; index++)
            if (int from = other.variables[index].position; from != NONBASIC && renamed[index] != NONBASIC) {
                double *to = inverse_row(variables[renamed[index]].position), *source = other.inverse_row(from);
                for (int row : kept_rows) *to++ = source[row];
            }
        spend(int64_t(rows()) * rows() + other.variables.size);
    }

    int rows() const { return int(basis.size); }

    // Before any row. The cost must be from 0. The method works with slightly changed costs, as ties would stall it.
    void add_column(int cost, int name) {
        uint32_t noise = uint32_t(++columns) * 2654435761u;
        noise = (noise ^ noise >> 15) * 2246822519u;
        variables.push({0, 0, 1, cost + PERTURBATION * (1 + (noise >> 16) / 65536.0), NONBASIC, cost, name, false});
    }

    // `coefficient(name)` is that of a column, from 0. A cut may be dropped while it is below `high`.
    template <class Coefficient>
    void add_row(int low, int high, bool is_cut, Coefficient coefficient) {
        int position = rows();
        basis.push(int(variables.size));
        widen();
        double value = 0, weight = 0, *added = inverse_row(position);
        for (int column = 0; column < columns; column++)
            for (int times = coefficient(variables[column].name); times > 0; times--) {
                members.push(column);
                value += variables[column].value;
                if (variables[column].position == NONBASIC) continue;
                const double* other = inverse_row(variables[column].position);
                for (int row = 0; row < position; row++) added[row] += other[row];
            }
        added[position] = -1;
        for (int row = 0; row <= position; row++) weight += added[row] * added[row];
        starts.push(int(members.size));
        weights.push(weight);
        variables.push({value, double(low), double(high), 0, position, 0, 0, is_cut});
        spend(4 * columns);
    }

    // Pivot until the solution is optimal, or `bound` is past `most_cost`. Returns false if the pivots ran out first.
    bool solve(double most_cost, int most_pivots) {
        for (double cost = bound();; most_pivots--) {
            // The running cost is only an estimate: large dual values weaken `bound` by more than the margin.
            if (cost > most_cost + MARGIN && (cost = bound()) > most_cost) return true;
            int leaving = choose_leaving();
            if (leaving == NONBASIC) return true;
            if (!most_pivots) return false;
            cost += pivot(leaving, most_cost + 2 * MARGIN - cost);
        }
    }

    // No solution costs less. It leaves the columns' exact reduced costs in `alphas`.
    double bound() {
        alphas.clear();
        for (int column = 0; column < columns; column++) alphas.push(variables[column].cost);
        double sum = 0, magnitude = 1;
        for (int index = 0; index < rows(); index++) {
            const Variable& each = variables[columns + index];
            if (each.reduced_cost == 0) continue;
            sum += each.reduced_cost * (each.reduced_cost > 0 ? each.low : each.high);
            for (int column : row(index)) alphas[column] -= each.reduced_cost;
            magnitude += std::abs(each.reduced_cost);
        }
        for (double reduced_cost : alphas) sum += std::min(reduced_cost, 0.0);
        spend(columns + members.size);
        return sum - ROUNDING * magnitude;
    }

  private:
    static constexpr double PERTURBATION = 2e-5, MARGIN = 0.1;  // the second is more than all of the first add up to
    static constexpr double NEGLIGIBLE = 1e-9;
    static constexpr double ROUNDING = 1e-8;  // of the dual values: far more than a bound's own rounding errors
    struct Members {
        const int *first, *last;
        const int* begin() const { return first; }
        const int* end() const { return last; }
    };
    Meter& meter;
    Vector<int> starts{meter}, members{meter};  // each row's columns in order, as often as their coefficients say
    Vector<int> basis{meter};                   // the variable at each position
    Vector<double> inverse{meter};              // of the basis in `A x - sums = 0`: `stride` entries for each position
    Vector<double> weights{meter};              // the squared norm of each position's entries
    int stride = 0;
    Vector<double> alphas{meter};  // the pivot row
    Vector<int> support{meter}, candidates{meter}, eligible{meter}, entering_rows{meter};

    Members row(int index) const { return {members.data + starts[index], members.data + starts[index + 1]}; }
    double* inverse_row(int position) { return inverse.data + int64_t(position) * stride; }
    void spend(int64_t count) {
        operations += count;
        meter.spend(1 + count / 64);
    }

    // Make room in the inverse for all rows.
    void widen() {
        if (rows() <= stride) return;
        int wider = rows() + 8 + stride / 8;
        Vector<double> larger(meter, int64_t(wider) * wider);
        for (int position = 0; position < stride; position++)
            std::copy_n(inverse_row(position), stride, &larger[int64_t(position) * wider]);
        inverse.swap(larger);
        stride = wider;
    }

    static double excess(const Variable& each) { return each.value - std::clamp(each.value, each.low, each.high); }

    int choose_leaving() const {
        int best = NONBASIC;
        double most = 0;
        for (int position = 0; position < rows(); position++) {
            double outside = excess(variables[basis[position]]);
            if (std::abs(outside) > TOLERANCE && outside * outside > most * weights[position])
                best = position, most = outside * outside / weights[position];
        }
        return best;
    }

    // Returns by how much the cost has risen. If no variable can enter, there is no solution, and the dual values
    // move far enough to raise the cost by `enough`.
    double pivot(int position, double enough) {
        Variable& leaving = variables[basis[position]];
        double outside = excess(leaving), sign = outside > 0 ? 1 : -1;
        compute_pivot_row(position);
        int entering = choose_entering(sign);
        double step = entering == NONBASIC ? enough / outside : variables[entering].reduced_cost / alphas[entering];
        if (step * sign < 0) step = 0;
        for (int index : candidates) variables[index].reduced_cost -= step * alphas[index];
        leaving.reduced_cost -= step;
        if (entering == NONBASIC) return enough;
        update_basis(position, entering, outside / alphas[entering]);
        leaving.value = outside > 0 ? leaving.high : leaving.low;
        leaving.position = NONBASIC;
        variables[entering].position = position;
        variables[entering].reduced_cost = 0;
        basis[position] = entering;
        return step * outside;
    }

    // Fill `alphas`; `support` with the rows that have a part in it; and `candidates` with its nonbasic variables.
    void compute_pivot_row(int position) {
        alphas.clear(), support.clear(), candidates.clear();
        std::fill_n(alphas.extend(variables.size), variables.size, 0);
        double* entries = inverse_row(position);
        for (int index = 0; index < rows(); index++) {
            double entry = entries[index];
            if (std::abs(entry) < NEGLIGIBLE) {
                entries[index] = 0;
                continue;
            }
            support.push(index);
            alphas[columns + index] = -entry;
            for (int column : row(index)) alphas[column] += entry;
        }
        for (int index = 0; index < variables.size; index++)
            if (std::abs(alphas[index]) > NEGLIGIBLE && variables[index].position == NONBASIC) candidates.push(index);
        spend(4 * variables.size + members.size / 2);
    }

    // Harris's ratio test: of the variables whose ratio is about the least, the one with the largest pivot.
    int choose_entering(double sign) {
        auto can_enter = [&](int index) {
            const Variable& each = variables[index];
            return each.low < each.high && (each.value == each.low ? sign : -sign) * alphas[index] > TOLERANCE;
        };
        auto ratio = [&](int index, double slack) {
            return sign * variables[index].reduced_cost / alphas[index] + slack / std::abs(alphas[index]);
        };
        double limit = HUGE_VAL, largest = 0;
        int best = NONBASIC;
        eligible.clear();
        for (int index : candidates)
            if (can_enter(index) && ratio(index, 0) <= limit) {
                limit = std::min(limit, ratio(index, 10 * NEGLIGIBLE));
                eligible.push(index);
            }
        for (int index : eligible)
            if (std::abs(alphas[index]) > largest && ratio(index, 0) <= limit)
                best = index, largest = std::abs(alphas[index]);
        return best;
    }

    // The entering variable changes by `step`.
    void update_basis(int position, int entering, double step) {
        entering_rows.clear();
        for (int index = 0; index < rows() && entering < columns; index++)
            for (auto at = std::lower_bound(row(index).first, row(index).last, entering);
                 at != row(index).last && *at == entering; at++)
                entering_rows.push(index);
        double *pivot_entries = inverse_row(position), weight = 0;
        for (int index : support) {
            pivot_entries[index] /= alphas[entering];
            weight += pivot_entries[index] * pivot_entries[index];
        }
        int64_t updated = 0;
        for (int other = 0; other < rows(); other++) {
            double *entries = inverse_row(other), product = 0;
            double factor = entering < columns ? 0 : -entries[entering - columns];
            for (int index : entering_rows) factor += entries[index];
            if (other == position || std::abs(factor) < NEGLIGIBLE) continue;
            for (int index : support) {
                product += entries[index] * pivot_entries[index];
                entries[index] -= factor * pivot_entries[index];
            }
            weights[other] = std::max(weights[other] + factor * (factor * weight - 2 * product), TOLERANCE);
            variables[basis[other]].value -= step * factor;
            updated++;
        }
        weights[position] = weight;
        variables[entering].value += step;
        spend(updated * support.size + rows() * (16 + entering_rows.size));
    }
};

}  // namespace keyturn::general
