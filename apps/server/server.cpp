// The calling thread accepts connections and takes signals. Event loops read, write and give the
// quick answers; workers give the slow ones; one more thread loads new models.
#include "server/server.hpp"

#include <sys/resource.h>

#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <cstdlib>
#include <deque>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "server/event_loop.hpp"

namespace conet::server {
namespace {

using asio::ip::tcp;

/// How many connections past the limit are told so at one time. Further ones are just closed.
constexpr unsigned max_turned_away = 128;

void check(const Settings& settings) {
  if (settings.port > 65'535) fail("--port must be from 0 to 65535");
  if (settings.threads > 256) fail("--threads must be at most 256");
  if (settings.max_connections == 0) fail("--max-connections must be 1 or more");
  if (settings.max_body_bytes > limits::document_bytes) {
    fail("--max-body must be at most {}", limits::document_bytes);
  }
  if (settings.timeout_seconds <= 0 || settings.timeout_seconds > 3600) {
    fail("--timeout must be above 0 and at most 3600");
  }
}

/// Raises the process's limit on open files, and says how many connections fit in it.
unsigned room_for_connections(unsigned threads) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlimit raised{files.rlim_max, files.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) files = raised;
  const rlim_t reserved = max_turned_away + 4 * threads + 32;
  return static_cast<unsigned>(std::clamp<rlim_t>(files.rlim_cur, reserved + 1, 1U << 30) -
                               reserved);
}

tcp::acceptor listen(asio::io_context& context, const Settings& settings) {
  // An empty name would resolve to an address that nobody asked for.
  if (settings.host.empty()) fail("--host needs an address");
  try {
    const auto found = tcp::resolver(context).resolve(settings.host, std::to_string(settings.port),
                                                      tcp::resolver::numeric_service);
    return {context, found.begin()->endpoint()};
  } catch (const boost::system::system_error& error) {
    fail("cannot listen on {}, port {}: {}{}", quote(settings.host), settings.port,
         error.code().message(),
         error.code() == asio::error::address_in_use ? "; choose another with --port" : "");
  }
}

std::string url_of(const tcp::endpoint& endpoint) {
  const asio::ip::address address = endpoint.address();
  if (address.is_unspecified()) return fmt::format("http://localhost:{}/", endpoint.port());
  return fmt::format(fmt::runtime(address.is_v6() ? "http://[{}]:{}/" : "http://{}:{}/"),
                     address.to_string(), endpoint.port());
}

class Server {
 public:
  Server(const Settings& settings, const Events& events, Model model)
      : settings_(settings),
        events_(events),
        acceptor_(listen(control_, settings)),
        service_(std::move(model), settings, is_on_loopback()),
        loops_(settings.threads),
        // With two, one slow request never holds up all the others.
        workers_(std::max(2U, settings.threads)) {}

  void run() {
    if (!is_on_loopback()) {
      events_.on_note("anyone who can reach this address can use the model: there is no login");
    }
    events_.on_listening(url_of(acceptor_.local_endpoint()));
    accept();
    take_signals();
    control_.run();
    // A further signal now ends the program at once.
    signals_.remove(SIGINT);
    signals_.remove(SIGTERM);
    for (EventLoop& loop : loops_) loop.stop();
    for (EventLoop& loop : loops_) loop.join();
    // A solver cannot be interrupted, and nobody waits for its answer any more.
    if (service_.metrics().pending_jobs > 0) std::_Exit(EXIT_SUCCESS);
  }

 private:
  [[nodiscard]] bool is_on_loopback() const {
    return acceptor_.local_endpoint().address().is_loopback();
  }

  void accept() {
    EventLoop& loop = loops_[accepted_++ % loops_.size()];
    acceptor_.async_accept(loop.context(), [this, &loop](ErrorCode error, Socket socket) {
      if (!error) admit(loop, std::move(socket));
      if (!acceptor_.is_open()) return;
      // Out of descriptors, the same failure would come again at once.
      if (error) std::this_thread::sleep_for(std::chrono::milliseconds(10));
      accept();
    });
  }

  void admit(EventLoop& loop, Socket socket) {
    std::atomic<std::size_t>& open = service_.metrics().open_connections;
    if (open >= settings_.max_connections + max_turned_away) return;
    std::optional<Refusal> refusal;
    if (++open > settings_.max_connections) {
      refusal = {Status::too_many_requests, "the service has reached its limit of " +
                                                count_of(settings_.max_connections, "connection")};
    }
    ErrorCode ignored;
    std::ignore = socket.set_option(tcp::no_delay(true), ignored);
    loop.adopt(std::move(socket), shared_, std::move(refusal));
  }

  void take_signals() {
    signals_.async_wait([this](ErrorCode /*error*/, int signal) {
      if (signal != SIGHUP) return acceptor_.close();
      if (!is_reload_due_.exchange(true)) asio::post(loader_, [this] { reload(); });
      take_signals();
    });
  }

  void reload() {
    is_reload_due_ = false;
    try {
      service_.replace_model(Model::load(settings_.model_path));
      service_.metrics().count_reload(true);
      events_.on_note("reloaded " + settings_.model_path);
    } catch (const std::exception& error) {
      service_.metrics().count_reload(false);
      events_.on_warning(std::string("keeping the old model: ") + error.what());
    }
  }

  const Settings& settings_;
  const Events& events_;
  asio::io_context control_{1};
  asio::signal_set signals_{control_, SIGINT, SIGTERM, SIGHUP};
  tcp::acceptor acceptor_;
  std::size_t accepted_ = 0;
  std::atomic<bool> is_reload_due_ = false;
  Service service_;
  std::deque<EventLoop> loops_;
  asio::thread_pool workers_;
  asio::thread_pool loader_{1};
  Shared shared_{settings_, service_, workers_};
};

}  // namespace

void serve(Settings settings, const Events& events) {
  check(settings);
  if (settings.threads == 0) settings.threads = static_cast<unsigned>(available_threads());
  if (const unsigned room = room_for_connections(settings.threads);
      room < settings.max_connections) {
    settings.max_connections = room;
    events.on_note("the limit on open files leaves room for " + count_of(room, "connection"));
  }
  // Asking for a reload during the first load must not end the program.
  std::signal(SIGHUP, SIG_IGN);
  Server(settings, events, Model::load(settings.model_path)).run();
}

}  // namespace conet::server
