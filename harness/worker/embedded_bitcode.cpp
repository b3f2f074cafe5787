#include "worker/embedded_bitcode.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "model/error.h"
#include "worker/bitcode_streams.h"

namespace pipediff {
namespace {

template <class T>
T checked(llvm::Expected<T> value) {
  if (!value) throw Error("it is damaged or incomplete ({}); build it again", llvm::toString(value.takeError()));
  return std::move(*value);
}

/// -fembed-bitcode and rustc fill the first kind of section, and -ffat-lto-objects the second.
llvm::StringRef bitcode_section(const llvm::object::ObjectFile& object) {
  llvm::StringRef for_lto;
  for (const llvm::object::SectionRef& section : object.sections()) {
    const llvm::StringRef name = checked(section.getName());
    // isBitcode knows only Mach-O's section.
    if (name == ".llvmbc" || section.isBitcode()) return checked(section.getContents());
    if (name == ".llvm.lto") for_lto = checked(section.getContents());
  }
  return for_lto;
}

/// The name of the file from which a module was compiled; empty if it cannot be read.
std::string source_of(llvm::StringRef bitcode) {
  llvm::LLVMContext context;
  const auto module = llvm::expectedToOptional(llvm::getLazyBitcodeModule({bitcode, ""}, context, true));
  return module ? llvm::sys::path::filename((*module)->getSourceFileName()).str() : "";
}

class Extractor {
 public:
  explicit Extractor(std::string folder) : folder_(std::move(folder)) {}

  void add_archive(llvm::MemoryBufferRef bytes) {
    const std::unique_ptr<llvm::object::Archive> archive = checked(llvm::object::Archive::create(bytes));
    std::vector<llvm::object::Archive::Child> members;
    llvm::Error problem = llvm::Error::success();
    for (const llvm::object::Archive::Child& member : archive->children(problem)) members.push_back(member);
    if (problem) checked<int>(std::move(problem));
    for (const llvm::object::Archive::Child& member : members) {
      const std::string name = llvm::sys::path::filename(checked(member.getName())).str();
      // A Rust library's metadata is dressed as an object.
      if (!name.ends_with(".rmeta")) add_object(checked(member.getMemoryBufferRef()), name);
    }
  }

  void add_object(llvm::MemoryBufferRef bytes, const std::string& member) {
    llvm::StringRef bitcode = bytes.getBuffer();
    if (llvm::identify_magic(bitcode) != llvm::file_magic::bitcode) {
      const auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(bytes));
      if (!object && member.empty())
        throw Error("it is neither IR, a source, an object nor an archive, or it is damaged; name one of those");
      bitcode = object ? bitcode_section(**object) : "";
    }
    const std::vector<std::string_view> streams = bitcode_streams(bitcode);
    if (streams.empty()) ++extracted.objects_without_bitcode;
    for (const std::string_view stream : streams) write(stream, streams.size() > 1 ? source_of(stream) : member);
  }

  Extracted extracted;

 private:
  void write(std::string_view stream, const std::string& member) {
    const std::string file = fmt::format("{}/{}", folder_, extracted.members.size());
    const auto fill = [&](llvm::raw_ostream& output) {
      output << stream;
      return llvm::Error::success();
    };
    if (llvm::Error problem = llvm::writeToOutput(file, fill))
      throw Error("cannot write {}; make room there", llvm::toString(std::move(problem)));
    extracted.members.push_back(member);
  }

  std::string folder_;
};

}  // namespace

Extracted extract_bitcode(const Extract& request) {
  const auto file = llvm::MemoryBuffer::getFile(request.file, false, false);
  if (!file) throw Error("cannot read it: {}; check the path and its permissions", file.getError().message());
  Extractor extractor(request.folder);
  if (llvm::identify_magic((*file)->getBuffer()) == llvm::file_magic::archive)
    extractor.add_archive(**file);
  else
    extractor.add_object(**file, "");
  return std::move(extractor.extracted);
}

}  // namespace pipediff
