// A loaded module with the pipelines of its variants. Copies of the process carry it on in different ways.
#pragma once

#include <memory>

#include "model/protocol.h"

namespace pipediff {

class Tracer;

class Session {
 public:
  explicit Session(const Load& request);
  ~Session();

  Loaded description() const;

  /// Finished, or Broken.
  Reply run(const Run& request);

  Listings list(const List& request) const;
  Listings derive_samples(const DeriveSamples& request) const;
  Tracer& tracer();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pipediff
