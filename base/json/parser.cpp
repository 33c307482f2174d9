// Tenon's one C++ file. It needs no C++ runtime, so the layer still loads with libc alone.
#include "base/json/parser.h"

#include <cstring>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

namespace {

struct LineCountingStream : rapidjson::InsituStringStream {
    uint32_t line = 1;

    explicit LineCountingStream(char *text) : rapidjson::InsituStringStream(text) {}

    char Take() {
        char taken = rapidjson::InsituStringStream::Take();
        line += taken == '\n' || (taken == '\r' && Peek() != '\n');
        return taken;
    }
};

struct TreeBuilder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
    const LineCountingStream &stream;
    Json *unused;
    Json *open[JSON_DEPTH_LIMIT] = {};
    unsigned depth = 0;
    const char *key = nullptr, *refusal = nullptr;

    TreeBuilder(const LineCountingStream &source, Json *values) : stream(source), unused(values) {}

    Json *add(JsonKind kind) {
        Json *value = unused++;
        value->kind = static_cast<uint8_t>(kind);
        value->line = stream.line;
        value->key = key;
        key = nullptr;
        if (depth) json_link(open[depth - 1], value);
        return value;
    }

    bool start(JsonKind kind) {
        if (depth == JSON_DEPTH_LIMIT)
            refusal = "Values are nested too deeply.";
        else
            open[depth] = add(kind), depth++;
        return !refusal;
    }

    bool is_c_string(const char *string, size_t length) {
        if (strlen(string) != length) refusal = "A string holds a null character.";
        return !refusal;
    }

    bool Null() {
        return add(JSON_NULL);
    }
    bool Bool(bool value) {
        return add(JSON_BOOLEAN)->boolean = value, true;
    }
    bool Double(double value) {
        return add(JSON_REAL)->real = value, true;
    }
    bool Uint64(uint64_t value) {
        return add(JSON_INTEGER)->magnitude = value, true;
    }
    bool Uint(unsigned value) {
        return Uint64(value);
    }
    bool Int(int value) {
        return Int64(value);
    }

    bool Int64(int64_t value) {
        Json *integer = add(JSON_INTEGER);
        integer->is_negative = value < 0;
        integer->magnitude = value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
        return true;
    }

    bool String(const char *string, size_t length, bool) {
        add(JSON_STRING)->string = string;
        return is_c_string(string, length);
    }

    bool Key(const char *string, size_t length, bool) {
        key = string;
        return is_c_string(string, length);
    }

    bool StartObject() {
        return start(JSON_OBJECT);
    }
    bool StartArray() {
        return start(JSON_ARRAY);
    }
    bool EndObject(size_t) {
        return depth--;
    }
    bool EndArray(size_t) {
        return depth--;
    }
};

// Parsing in place never uses the reader's stack. RapidJSON's own allocator would link `operator new`.
struct NoAllocator {
    enum { kNeedFree = false };
    static void *Realloc(void *, size_t, size_t) {
        return nullptr;
    }
    static void Free(void *) {}
    static void *operator new(size_t) noexcept {
        return nullptr;
    }
    static void operator delete(void *) {}
};

} // namespace

const char *json_parse_in_place(char *text, Json *values, uint32_t *line) {
    LineCountingStream stream(text);
    TreeBuilder builder(stream, values);
    rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, NoAllocator> reader;
    rapidjson::ParseResult result = reader.Parse<rapidjson::kParseInsituFlag>(stream, builder);
    *line = stream.line;
    if (!result.IsError()) return nullptr;
    if (builder.refusal) return builder.refusal;
    if (builder.depth && !stream.Peek()) return "The text ends too early.";
    if (stream.Peek() == '/' || stream.Peek() == '#') return "Comments are not allowed.";
    if ((stream.Peek() == '}' && result.Code() == rapidjson::kParseErrorObjectMissName) ||
        (stream.Peek() == ']' && result.Code() == rapidjson::kParseErrorValueInvalid && builder.depth))
        return "A comma has nothing after it.";
    return rapidjson::GetParseError_En(result.Code());
}
