#include "kernels/graph/routine.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace pendula {

Executable::Executable(const MachineCode& machine_code)
    : spill_bytes(machine_code.spill_bytes),
      vectors_at_once(machine_code.vectors_at_once),
      bytes_(machine_code.constants.size() + machine_code.code.size()),
      memory_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
    char* const code = std::ranges::copy(machine_code.constants, static_cast<char*>(memory_)).out;
    __builtin___clear_cache(code, std::ranges::copy(machine_code.code, code).out);
    if (mprotect(memory_, bytes_, PROT_READ | PROT_EXEC) != 0) {
        const int error = errno;
        munmap(memory_, bytes_);
        throw std::system_error(error, std::generic_category(),
                                "cannot run generated code, which the scalar instruction set does without");
    }
    function_ = reinterpret_cast<decltype(function_)>(code);
}

Executable::~Executable() {
    munmap(memory_, bytes_);
}

const Executable& SharedProgram::code_for(InstructionSet set, int vectors) const {
    const std::scoped_lock lock(mutex_);
    if (const auto found = code_.find({set, vectors}); found != code_.end()) return found->second;
    return code_.try_emplace({set, vectors}, MachineCode(*this, set, vectors)).first->second;
}

}  // namespace pendula
