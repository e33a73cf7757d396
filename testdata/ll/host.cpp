// C++ host code behaves the same after it is read and written, under the clang that made it.
// REQUIRES: clang++-15, clang++-22, mlir-opt-22, mlir-translate-22
// RUN: bash %S/Inputs/round-trip.sh clang++-15 %s -std=c++14 -O0
// RUN: bash %S/Inputs/round-trip.sh clang++-22 %s -std=c++14 -O2 -g
// RUN: bash %S/Inputs/through-mlir.sh clang++-22
#include <algorithm>
#include <atomic>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Shape {
  virtual ~Shape() { std::cout << "~Shape\n"; }
  virtual double area() const = 0;
};
struct Named {
  virtual ~Named() = default;
  virtual std::string name() const { return "unnamed"; }
};
struct Square : Shape, virtual Named {
  explicit Square(double side) : side(side) {
    if (side < 0) throw std::invalid_argument("negative side");
  }
  double area() const override { return side * side; }
  std::string name() const override { return "square"; }
  double side;
};

struct Announcer {
  explicit Announcer(const char *text) : text(text) { std::cout << "hello " << text << '\n'; }
  ~Announcer() { std::cout << "goodbye " << text << '\n'; }
  std::string text;
};
Announcer global("global");
thread_local std::string scratch = "thread";
template <class T> struct Counter { static inline int count = sizeof(T); };

int once() {
  static Announcer local("local");
  return ++Counter<long>::count;
}

[[gnu::noinline]] int halve(int x) {
  if (x % 2) throw x;
  return x / 2;
}
[[gnu::noinline]] int declared(int x) throw(int) { return halve(x); }

int halve_or(int x, int fallback) {
  try {
    return declared(x);
  } catch (int) {
    return fallback;
  }
}

int main(int argc, char **) {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (double side : {2.0, -1.0, 0.5}) {
    try {
      Announcer guard("guard");
      shapes.push_back(std::make_unique<Square>(side));
    } catch (const std::logic_error &error) {
      std::cout << error.what() << '\n';
    } catch (...) {
      throw;
    }
  }
  auto measure = &Shape::area;
  for (auto &shape : shapes) std::cout << dynamic_cast<Named &>(*shape).name() << (*shape.*measure)() << '\n';

  std::map<std::string, int> counts;
  std::istringstream text("b a c a b a");
  for (std::string word; text >> word;) counts[word] += argc;
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::function<bool(int, int)> before = std::greater<int>();
  std::sort(ranked.begin(), ranked.end(), [&](auto &a, auto &b) { return before(a.second, b.second); });
  for (auto &entry : ranked) std::cout << entry.first << '=' << entry.second << ' ';

  std::atomic<long> total{0};
  std::thread worker([&] { scratch += "!", total += scratch.size(); });
  worker.join();
  std::cout << total << scratch << once() << once() << halve_or(argc + 7, -1) << halve_or(argc, -1) << std::endl;
}
