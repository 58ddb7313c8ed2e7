// A plain breadth-first search: a byte for each place, in the standard library's hash set.
// It reads the numbers of places and transitions, the marking, and then for each transition how many
// places it touches, each with the tokens that it needs and the change. It prints what ours.ts prints.

#include <sys/resource.h>

#include <chrono>
#include <deque>
#include <iostream>
#include <string>
#include <unordered_set>
#include <vector>

struct Use {
  int place, least, change;
};

int main() {
  size_t places, count;
  std::cin >> places >> count;
  std::string initial;
  for (int tokens; initial.size() < places && std::cin >> tokens;) initial.push_back(char(tokens));
  std::vector<std::vector<Use>> transitions(count);
  for (auto &uses : transitions) {
    std::cin >> count;
    uses.resize(count);
    for (auto &use : uses) std::cin >> use.place >> use.least >> use.change;
  }

  const auto start = std::chrono::steady_clock::now();
  std::unordered_set<std::string> seen{initial};
  std::deque<const std::string *> queue{&*seen.begin()};
  std::string next;
  long edges = 0;
  for (; !queue.empty(); queue.pop_front()) {
    const std::string &marking = *queue.front();
    for (const auto &uses : transitions) {
      bool enabled = true;
      for (size_t at = 0; enabled && at < uses.size(); at++) enabled = marking[uses[at].place] >= uses[at].least;
      if (!enabled) continue;
      next = marking;
      for (const auto &use : uses) next[use.place] += use.change;
      edges++;
      const auto [found, isNew] = seen.insert(next);
      if (isNew) queue.push_back(&*found);
    }
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::cout << "{\"states\":" << seen.size() << ",\"edges\":" << edges << ",\"complete\":true,\"seconds\":"
            << seconds.count() << ",\"kilobytes\":" << usage.ru_maxrss << "}" << std::endl;
  std::_Exit(0);
}
