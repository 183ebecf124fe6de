#include "tests/ptxrun/runtime/libraries.hpp"

#include <cstring>
#include <list>

#include "tests/ptxrun/runtime/calls.hpp"

namespace ptxrun {
namespace {

template <class T>
T read_at(const char* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

// PTX text as it is, or the first PTX in a fat binary.
std::string ptx_of(const char* image) {
    if (read_at<u32>(image) == 0x466243b1) image = read_at<const char*>(image + 8);  // nvcc's wrapper
    if (Text(image, 4) == "\177ELF") stop("cannot run machine code; give PTX");
    if (read_at<u32>(image) != 0xba55ed50) return image;
    const char* entry = image + read_at<std::uint16_t>(image + 6);
    for (const char* const end = entry + read_at<u64>(image + 8); entry < end;) {
        const Text payload(entry + read_at<u32>(entry + 4), read_at<u64>(entry + 8));
        const bool is_plain_ptx = read_at<std::uint16_t>(entry) == 1 && read_at<u32>(entry + 16) == 0;
        if (is_plain_ptx) return std::string(payload.substr(0, payload.find('\0')));
        entry = payload.end();
    }
    stop("an object holds no uncompressed PTX; compile it with --no-compress -arch=compute_80");
}

struct Library {
    const char* image;
    std::unique_ptr<Module> loaded;

    Module& module() {
        if (!loaded) loaded = std::make_unique<Module>(ptx_of(image));
        return *loaded;
    }
};

struct Symbol {
    Library* library;
    std::string name;
};

struct Program {
    std::list<Library> libraries;
    std::map<const void*, Symbol> symbols;  // by the host's stub, the host's variable, or a kernel's handle
};

Program& program() {
    static Program& instance = *new Program;  // outlives the program's own static objects
    return instance;
}

const Symbol& symbol_at(const void* key) {
    require(program().symbols.contains(key), cudaErrorInvalidResourceHandle, "no such kernel or variable");
    return program().symbols.at(key);
}

std::byte* variable_at(const void* key) {
    const Symbol& symbol = symbol_at(key);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address
    return reinterpret_cast<std::byte*>(symbol.library->module().variables.at(symbol.name).address);
}

}  // namespace

Kernel& kernel_at(const void* key) {
    const Symbol& symbol = symbol_at(key);
    Kernel* const kernel = symbol.library->module().kernel(symbol.name);
    require(kernel != nullptr, cudaErrorSymbolNotFound, "no kernel is named " + symbol.name);
    return *kernel;
}

extern "C" {

// The hooks that nvcc's host code calls before main.
void* __cudaRegisterFatBinary(const char* image) {
    return &program().libraries.emplace_back(Library{image});
}

void __cudaRegisterFatBinaryEnd(void* /*library*/) {}

void __cudaUnregisterFatBinary(void* /*library*/) {}

char __cudaInitModule(void* /*library*/) {
    return 1;
}

void __cudaRegisterFunction(void* library, const void* stub, char*, const char* name, int, uint3*, uint3*, dim3*, dim3*,
                            int*) {
    program().symbols[stub] = {static_cast<Library*>(library), name};
}

void __cudaRegisterVar(void* library, const void* variable, char*, const char* name, int, size_t, int, int) {
    program().symbols[variable] = {static_cast<Library*>(library), name};
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset, cudaMemcpyKind kind) {
    return call([&] { cudaMemcpy(variable_at(symbol) + offset, src, count, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset, cudaMemcpyKind kind) {
    return call([&] { cudaMemcpy(dst, variable_at(symbol) + offset, count, kind); });
}

#if CUDART_VERSION >= 12080
cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code, cudaJitOption*, void**, unsigned,
                                cudaLibraryOption*, void**, unsigned) {
    return call([&] {
        Library& loaded = program().libraries.emplace_back(Library{static_cast<const char*>(code)});
        loaded.module();
        *library = reinterpret_cast<cudaLibrary_t>(&loaded);
    });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
    return call([&] {
        *kernel = new_handle<cudaKernel_t>();
        program().symbols[*kernel] = {reinterpret_cast<Library*>(library), name};
        kernel_at(*kernel);
    });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
    const auto is_its = [&](const auto& entry) { return address(entry.second.library) == address(library); };
    return release([&] { std::erase_if(program().symbols, is_its); });
}
#endif

}  // extern "C"
}  // namespace ptxrun
