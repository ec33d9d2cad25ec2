// Only server.cpp includes this file, since Asio is slow to compile.
#pragma once

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <deque>
#include <memory>
#include <tuple>

#include "server/request_reader.hpp"
#include "server/service.hpp"

namespace conet::server {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// What all connections use.
struct Shared {
  const Settings& settings;
  Service& service;
  /// By Lane.
  std::deque<asio::thread_pool>& workers;
};

/// Takes one request at a time. Every call comes from the thread of the socket's io_context.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, const Shared& shared)
      : socket_(std::move(socket)), shared_(shared), reader_(shared.settings.max_body_bytes) {}

  /// With a `refusal`, the first request gets that, and the connection ends.
  void start(std::optional<Refusal> refusal) {
    refusal_ = std::move(refusal);
    refusal_ ? enter(Phase::receiving, drain_time) : enter(Phase::idle, shared_.settings.timeout());
    read();
  }

  /// Lets a request that has begun get its answer.
  void stop() {
    is_stopping_ = true;
    // A request may be on its way, or in the socket already.
    if (phase_ == Phase::idle) enter(Phase::idle, farewell_time);
  }

  void check_deadline(Clock::time_point now) {
    if (now < deadline_) return;
    if (phase_ == Phase::receiving) {
      turn_away(reader_.partial(), refusal_.value_or(too_slow()));
    } else if (phase_ == Phase::working) {
      send(shared_.service.refuse(*request_, why_unanswered()));
    } else {
      close();
    }
  }

  [[nodiscard]] bool is_closed() const { return phase_ == Phase::closed; }

 private:
  enum class Phase { idle, receiving, working, sending, draining, closed };
  struct Job {
    std::atomic<bool> has_begun = false;
    /// Stops the work, the solver's included.
    std::atomic<bool> is_unwanted = false;
  };
  /// For a request that was already sent when the service was told to stop.
  static constexpr std::chrono::milliseconds farewell_time{100};
  /// For a client to read a refusal, before its connection is closed.
  static constexpr std::chrono::seconds drain_time{1};
  /// A client that has left looks like one that has only finished sending, as `nc` does. So the
  /// work goes on for a moment.
  static constexpr std::chrono::milliseconds abandoned_time{500};

  static Refusal too_busy() { return {Status::too_many_requests, "the service is too busy"}; }
  static Refusal too_slow() {
    return {Status::request_timeout, "the request did not arrive within the time limit"};
  }

  [[nodiscard]] Refusal why_unanswered() const {
    if (has_left_)
      return {Status::request_timeout, "keep the connection open until the answer comes"};
    return job_->has_begun ? out_of_time() : too_busy();
  }

  void turn_away(Request request, const Refusal& refusal) {
    request.keep_alive = false;
    request_ = std::make_shared<const Request>(std::move(request));
    received_ = Clock::now();
    send(shared_.service.refuse(*request_, refusal));
  }

  void enter(Phase phase, Clock::duration time_limit) {
    phase_ = phase;
    deadline_ = Clock::now() + time_limit;
  }

  void read() {
    if (std::exchange(is_reading_, true)) return;
    socket_.async_read_some(asio::buffer(buffer_),
                            [self = shared_from_this()](ErrorCode error, std::size_t size) {
                              self->on_read(error, size);
                            });
  }

  void on_read(ErrorCode error, std::size_t size) {
    is_reading_ = false;
    const bool is_answering = phase_ == Phase::working || phase_ == Phase::sending;
    if (error == asio::error::eof && is_answering) {
      has_left_ = true;
      if (phase_ == Phase::working) deadline_ = std::min(deadline_, Clock::now() + abandoned_time);
      return;
    }
    if (error || is_closed()) return close();
    if (phase_ == Phase::draining) return read();
    reader_.feed({buffer_.data(), size});
    if (!is_answering) return take_request();
    if (reader_.waiting_bytes() < max_header_bytes) read();
  }

  void take_request() {
    try {
      if (std::optional<Request> request = reader_.next()) {
        return refusal_ ? turn_away(std::move(*request), *refusal_) : handle(std::move(*request));
      }
    } catch (const Refusal& refusal) {
      return turn_away(reader_.partial(), refusal_.value_or(refusal));
    } catch (const std::bad_alloc&) {
      return close();
    }
    if (refusal_) {
      // The header says how to word the refusal. The body is not worth reading.
      Request request = reader_.partial();
      return request.has_whole_header ? turn_away(std::move(request), *refusal_) : read();
    }
    // The time runs from the first byte, however slowly the others drip in.
    if (phase_ == Phase::idle && reader_.has_begun()) {
      enter(Phase::receiving, shared_.settings.timeout());
    }
    if (!reader_.take_expectation()) return read();
    static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(go_on),
                      [self = shared_from_this()](ErrorCode, std::size_t) { self->read(); });
  }

  void handle(Request request) {
    received_ = Clock::now();
    request_ = std::make_shared<const Request>(std::move(request));
    if (std::optional<Response> response = shared_.service.answer_at_once(*request_)) {
      send(std::move(*response));
    } else if (shared_.service.metrics().pending_jobs >= shared_.settings.max_connections) {
      send(shared_.service.refuse(*request_, too_busy()));
    } else {
      hand_to_worker();
    }
  }

  /// The worker holds no owning pointer to the connection, which must end on its own thread.
  void hand_to_worker() {
    enter(Phase::working, shared_.settings.timeout());
    job_ = std::make_shared<Job>();
    ++shared_.service.metrics().pending_jobs;
    const Lane lane = shared_.service.lane_of(*request_);
    asio::thread_pool& workers = shared_.workers[static_cast<std::size_t>(lane)];
    asio::post(workers, [&service = shared_.service, loop = socket_.get_executor(),
                         connection = weak_from_this(), request = request_, job = job_,
                         deadline = deadline_] {
      if (job->is_unwanted || Clock::now() >= deadline) {
        --service.metrics().pending_jobs;
        return;
      }
      job->has_begun = true;
      Response response =
          service.answer(*request, {.stop = &job->is_unwanted, .deadline = deadline});
      --service.metrics().pending_jobs;
      asio::post(loop, [connection, job, response = std::move(response)]() mutable {
        const std::shared_ptr<Connection> self = connection.lock();
        if (self != nullptr && self->job_ == job) self->send(std::move(response));
      });
    });
    // Only a read notices that the client has gone.
    read();
  }

  void drop_job() {
    if (job_ != nullptr) job_->is_unwanted = true;
    job_.reset();
  }

  void send(Response response) {
    Service& service = shared_.service;
    service.metrics().count_request(service.route_of(request_->path), response.status,
                                    Clock::now() - received_);
    const bool keep_alive = request_->keep_alive && !is_stopping_;
    write_head(response, keep_alive, head_);
    const std::string_view body = *response.body;
    const std::array parts{asio::buffer(std::as_const(head_)),
                           asio::buffer(request_->method == "HEAD" ? "" : body)};
    request_.reset();
    drop_job();
    enter(Phase::sending, shared_.settings.timeout());
    asio::async_write(socket_, parts,
                      [self = shared_from_this(), kept = std::move(response.body), keep_alive](
                          ErrorCode error, std::size_t) { self->on_sent(error, keep_alive); });
  }

  void on_sent(ErrorCode error, bool keep_alive) {
    if (error || is_closed()) return close();
    if (keep_alive) {
      enter(Phase::idle, is_stopping_ ? farewell_time : idle_timeout);
      return take_request();
    }
    // Closing with bytes unread would reset the connection, and the answer could be lost.
    std::ignore = socket_.shutdown(Socket::shutdown_send, error);
    enter(Phase::draining, drain_time);
    read();
  }

  void close() {
    if (is_closed()) return;
    phase_ = Phase::closed;
    drop_job();
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
    --shared_.service.metrics().open_connections;
  }

  Socket socket_;
  const Shared& shared_;
  RequestReader reader_;
  Phase phase_ = Phase::idle;
  Clock::time_point deadline_;
  bool is_reading_ = false;
  bool is_stopping_ = false;
  bool has_left_ = false;
  std::optional<Refusal> refusal_;
  std::shared_ptr<const Request> request_;
  Clock::time_point received_;
  /// Set while a worker's answer is still wanted.
  std::shared_ptr<Job> job_;
  std::string head_;
  std::array<char, 4096> buffer_{};
};

}  // namespace conet::server
