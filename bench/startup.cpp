// bench_startup PROGRAM MODEL CHOICE…: one whole `conet complete`, beside only parsing its model.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "conet/io.hpp"
#include "timing.hpp"

int main(int argc, char** argv) {
  using namespace conet;
  if (argc < 3) return 2;
  constexpr int runs = 30;
  const double parse = bench::best_seconds(runs, [&] {
    FileSource source(argv[2]);
    bench::keep(nlohmann::json::parse(read_all(source)));
  });

  std::string verb = "complete";
  std::vector<char*> words(argv + 1, argv + argc + 1);
  words.insert(words.begin() + 1, verb.data());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const double command = bench::best_seconds(runs, [&] {
    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ) == 0) {
      waitpid(child, &status, 0);
    }
    if (status != 0) fail("the command failed");
  });
  posix_spawn_file_actions_destroy(&actions);
  fmt::print(R"({{"parse": {}, "command": {}}})", parse, command);
}
