// Calls KEYTURN_METHOD of the class in solution.cpp, on each list of arguments in standard input, as LeetCode does.
// A solution there includes nothing itself, so these are the standard headers that one may use.
#include <algorithm>
#include <any>
#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <charconv>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <compare>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <forward_list>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numbers>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <ranges>
#include <regex>
#include <set>
#include <span>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <variant>
#include <vector>
#if __has_include(<format>)
#include <format>
#endif
#if __has_include(<memory_resource>)
#include <memory_resource>
#endif
#include <unistd.h>
using namespace std;

namespace keyturn_caller {
// Before the solution, whose macros might change it.
[[noreturn]] void misfit(const char* cause) {
    std::fprintf(stderr, "the arguments do not fit the method: %s\n", cause);
    std::exit(1);
}

std::string word_after(char mark, const char* cause) {
    std::string word;
    if (!(std::cin >> word) || word[0] != mark) misfit(cause);
    return word.substr(1);
}

template <class Value> Value next_value() {
    if constexpr (std::is_same_v<Value, std::string>) {
        std::string digits = word_after('s', "something else is given for a string or a character"), text;
        for (size_t at = 0; at < digits.size(); at += 2) text += char(std::stoi(digits.substr(at, 2), nullptr, 16));
        return text;
    } else if constexpr (std::is_same_v<Value, char>) {
        return next_value<std::string>()[0];
    } else if constexpr (std::is_same_v<Value, bool>) {
        std::string word;
        return std::cin >> word && word == "True";
    } else if constexpr (std::is_arithmetic_v<Value>) {
        Value number;
        if (!(std::cin >> number)) misfit("something else is given for a number");
        return number;
    } else {
        Value list(std::stoi(word_after('[', "something else is given for a list")));
        for (auto&& item : list) item = next_value<typename Value::value_type>();
        return list;
    }
}

template <class... Parameters, class Call> int call_on_each_input(FILE* answers, Call call) {
    while (!(std::cin >> std::ws).eof()) {
        if (std::stoul(word_after('[', "")) != sizeof...(Parameters)) misfit("their number differs");
        std::tuple<std::decay_t<Parameters>...> arguments{next_value<std::decay_t<Parameters>>()...};
        auto answer = std::apply(call, arguments);
        std::ostringstream line;
        if constexpr (std::is_same_v<decltype(answer), bool>) line << (answer ? "True" : "False");
        else line << answer;
        std::fprintf(answers, "%s\n", line.str().c_str());
        std::fflush(answers);
    }
    return 0;
}

template <class Class, class Answer, class... Parameters> int run(FILE* answers, Answer (Class::*method)(Parameters...)) {
    return call_on_each_input<Parameters...>(answers, [=](auto&... all) { return (*std::make_unique<Class>().*method)(all...); });
}

template <class Class, class Answer, class... Parameters> int run(FILE* answers, Answer (Class::*method)(Parameters...) const) {
    return call_on_each_input<Parameters...>(answers, [=](auto&... all) { return (*std::make_unique<Class>().*method)(all...); });
}

template <class Answer, class... Parameters> int run(FILE* answers, Answer (*method)(Parameters...)) {
    return call_on_each_input<Parameters...>(answers, method);
}

// What the solution prints is not its answer.
FILE* divert_output() {
    FILE* answers = fdopen(dup(1), "w");
    dup2(2, 1);
    return answers;
}
}  // namespace keyturn_caller

#define main main_of_the_solution
#include "solution.cpp"
#undef main
#undef int

int main() { return keyturn_caller::run(keyturn_caller::divert_output(), &Solution::KEYTURN_METHOD); }
