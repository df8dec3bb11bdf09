// The four libraries all turn some input into some output at each call, so one loop drives them.

#include <vespid/datasets/detail/io/compression.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include <vespid/config.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

#if VESPID_WITH_GZIP
#include <zlib.h>
#endif
#if VESPID_WITH_BZIP2
#include <bzlib.h>
#endif
#if VESPID_WITH_XZ
#include <lzma.h>
#endif
#if VESPID_WITH_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

namespace vespid::detail {
namespace {

constexpr std::size_t buffer_size = std::size_t{1} << 16;

enum class coding : std::uint8_t { going, ended, damaged, needs_dictionary };

// Moves `in` and `out` past what it has used. `last` says that no more input will come.
using coder = std::function<coding(std::string_view& in, std::span<char>& out, bool last)>;
using coder_maker = coder (*)(bool packs);  // Null if the build lacks the codec's library.

[[maybe_unused]] void expect_memory(bool had_enough) {
  if (!had_enough) throw std::bad_alloc();
}

// zlib, libbz2 and liblzma give their streams the same fields.
template <class Stream, class Start, class Run, class End>
coder stream_coder(Start start, Run run, End end) {
  const std::shared_ptr<Stream> stream(new Stream{}, [end](Stream* done) {
    end(done);
    delete done;
  });
  expect_memory(start(stream.get()) == 0);
  return [stream, run](std::string_view& in, std::span<char>& out, bool last) {
    constexpr std::size_t most = std::size_t{1} << 30;  // zlib and libbz2 count in 32 bits.
    const std::size_t offered = std::min(in.size(), most);
    const std::size_t room = std::min(out.size(), most);
    stream->next_in = reinterpret_cast<decltype(Stream::next_in)>(const_cast<char*>(in.data()));
    stream->next_out = reinterpret_cast<decltype(Stream::next_out)>(out.data());
    stream->avail_in = offered;
    stream->avail_out = room;
    const coding state = run(stream.get(), last);
    in.remove_prefix(offered - stream->avail_in);
    out = out.subspan(room - stream->avail_out);
    return state;
  };
}

#if VESPID_WITH_GZIP
coder gzip_coder(bool packs) {
  constexpr int gzip_window = 16 + MAX_WBITS;
  const auto start = [packs](z_stream* stream) {
    if (!packs) return inflateInit2(stream, gzip_window);
    return deflateInit2(stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, 8,
                        Z_DEFAULT_STRATEGY);
  };
  const auto run = [packs](z_stream* stream, bool last) {
    const int code =
        packs ? deflate(stream, last ? Z_FINISH : Z_NO_FLUSH) : inflate(stream, Z_NO_FLUSH);
    expect_memory(code != Z_MEM_ERROR);
    if (code == Z_STREAM_END) return coding::ended;
    return code == Z_OK || code == Z_BUF_ERROR ? coding::going : coding::damaged;
  };
  return stream_coder<z_stream>(start, run, packs ? deflateEnd : inflateEnd);
}
#else
constexpr coder_maker gzip_coder = nullptr;
#endif

#if VESPID_WITH_BZIP2
coder bzip2_coder(bool packs) {
  const auto start = [packs](bz_stream* stream) {
    return packs ? BZ2_bzCompressInit(stream, 9, 0, 0) : BZ2_bzDecompressInit(stream, 0, 0);
  };
  const auto run = [packs](bz_stream* stream, bool last) {
    const int code =
        packs ? BZ2_bzCompress(stream, last ? BZ_FINISH : BZ_RUN) : BZ2_bzDecompress(stream);
    expect_memory(code != BZ_MEM_ERROR);
    if (code == BZ_STREAM_END) return coding::ended;
    return code >= BZ_OK ? coding::going : coding::damaged;
  };
  return stream_coder<bz_stream>(start, run, packs ? BZ2_bzCompressEnd : BZ2_bzDecompressEnd);
}
#else
constexpr coder_maker bzip2_coder = nullptr;
#endif

#if VESPID_WITH_XZ
coder xz_coder(bool packs) {
  const auto start = [packs](lzma_stream* stream) {
    return packs ? lzma_easy_encoder(stream, LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC64)
                 : lzma_stream_decoder(stream, UINT64_MAX, 0);
  };
  const auto run = [packs](lzma_stream* stream, bool last) {
    const lzma_ret code = lzma_code(stream, packs && last ? LZMA_FINISH : LZMA_RUN);
    expect_memory(code != LZMA_MEM_ERROR);
    if (code == LZMA_STREAM_END) return coding::ended;
    return code == LZMA_OK || code == LZMA_BUF_ERROR ? coding::going : coding::damaged;
  };
  return stream_coder<lzma_stream>(start, run, lzma_end);
}
#else
constexpr coder_maker xz_coder = nullptr;
#endif

#if VESPID_WITH_ZSTD
// `run` returns what zstd does: an error, or 0 at the end of a frame.
template <class Run>
coder zstd_coder_from(const Run& run) {
  return [run](std::string_view& in, std::span<char>& out, bool last) {
    ZSTD_inBuffer from{.src = in.data(), .size = in.size()};
    ZSTD_outBuffer to{.dst = out.data(), .size = out.size()};
    const std::size_t left = run(&to, &from, last);
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    if (ZSTD_isError(left) == 0) return left == 0 ? coding::ended : coding::going;
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(left);
    expect_memory(code != ZSTD_error_memory_allocation);
    return code == ZSTD_error_dictionary_wrong ? coding::needs_dictionary : coding::damaged;
  };
}

coder zstd_coder(bool packs) {
  if (packs) {
    const std::shared_ptr<ZSTD_CCtx> state(ZSTD_createCCtx(), ZSTD_freeCCtx);
    expect_memory(state != nullptr);
    ZSTD_CCtx_setParameter(state.get(), ZSTD_c_checksumFlag, 1);
    return zstd_coder_from([state](ZSTD_outBuffer* to, ZSTD_inBuffer* from, bool last) {
      return ZSTD_compressStream2(state.get(), to, from, last ? ZSTD_e_end : ZSTD_e_continue);
    });
  }
  const std::shared_ptr<ZSTD_DCtx> state(ZSTD_createDCtx(), ZSTD_freeDCtx);
  expect_memory(state != nullptr);
  ZSTD_DCtx_setParameter(state.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return zstd_coder_from([state](ZSTD_outBuffer* to, ZSTD_inBuffer* from, bool /*last*/) {
    return ZSTD_decompressStream(state.get(), to, from);
  });
}
#else
constexpr coder_maker zstd_coder = nullptr;
#endif

coder_maker maker_for(const codec& kind) {
  constexpr std::array<coder_maker, 4> makers{gzip_coder, bzip2_coder, xz_coder, zstd_coder};
  return makers.at(static_cast<std::size_t>(kind.id));
}

// A file may be several compressed streams, end to end, and tapes and disk images pad with zeros.
class decompressor {
 public:
  decompressor(const codec& kind, byte_reader packed, std::string file)
      : kind_(kind), packed_(std::move(packed)), file_(std::move(file)) {}

  // A live pipe must not be waited on while there is output to give.
  std::size_t read(std::span<char> into) {
    for (std::span<char> room = into; !into.empty();) {
      if (!stream_) in_.remove_prefix(std::min(in_.find_first_not_of('\0'), in_.size()));
      if (!stream_ && !in_.empty()) stream_ = maker_for(kind_)(false);
      if (stream_) advance(room);
      if (room.size() < into.size()) return into.size() - room.size();
      if (!in_.empty()) continue;
      in_ = {buffer_.data(), packed_(buffer_)};
      if (in_.empty() && stream_) fail_as_damaged();
      if (in_.empty()) break;
    }
    return 0;
  }

 private:
  void advance(std::span<char>& room) {
    const coding state = stream_(in_, room, false);
    if (state == coding::ended) stream_ = {};
    if (state == coding::damaged) fail_as_damaged();
    if (state == coding::needs_dictionary) {
      throw invalid_input(
          compose("{}: it was compressed with a dictionary; unpack it with zstd -d -D DICTIONARY",
                  message::place{file_}));
    }
  }

  [[noreturn]] void fail_as_damaged() const {
    throw invalid_input(
        compose("{}: its {} data is damaged or cut off", message::place{file_}, kind_.name));
  }

  const codec& kind_;
  byte_reader packed_;
  std::string file_;
  coder stream_;  // Empty between two streams.
  std::array<char, buffer_size> buffer_{};
  std::string_view in_;  // What is left in buffer_.
};

}  // namespace

byte_reader decompressing(const codec& kind, byte_reader packed, const std::string& file) {
  if (maker_for(kind) == nullptr) {
    throw error(compose("{}: it is compressed, and this build has no {}; unpack it with {} -d",
                        message::place{file}, kind.name, kind.name));
  }
  return std::bind_front(&decompressor::read,
                         std::make_shared<decompressor>(kind, std::move(packed), file));
}

byte_writer compressing(const codec& kind, byte_writer packed, const std::string& file) {
  const coder_maker make = maker_for(kind);
  if (make == nullptr) {
    throw error(compose("cannot write {}: this build has no {}", message::place{file}, kind.name));
  }
  return [stream = make(true), packed = std::move(packed), file](std::string_view in) {
    const bool last = in.empty();
    std::string buffer(buffer_size, '\0');
    for (coding state = coding::going; last ? state != coding::ended : !in.empty();) {
      std::span<char> room = buffer;
      state = stream(in, room, last);
      if (state == coding::damaged)
        throw error(compose("cannot compress {}", message::place{std::string(file)}));
      if (room.size() < buffer.size()) packed({buffer.data(), buffer.size() - room.size()});
    }
  };
}

}  // namespace vespid::detail
