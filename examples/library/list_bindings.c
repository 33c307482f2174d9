// Validates the module on standard input, and lists the bindings of its entry points.
#include <stdio.h>
#include <tenon/tenon.h>

static void print_bindings(const TenonEntryPoint *entry) {
    for (size_t i = 0; i < tenon_entry_point_variable_count(entry); i++) {
        const TenonVariable *variable = tenon_entry_point_variable(entry, i);
        uint32_t binding = tenon_variable_property(variable, TENON_PROPERTY_BINDING);
        if (binding == TENON_ABSENT) continue;
        printf("set %u, binding %u: %s\n", tenon_variable_property(variable, TENON_PROPERTY_SET), binding,
               tenon_variable_type(variable));
    }
}

int main(void) {
    static char code[16 << 20];
    size_t size = fread(code, 1, sizeof code, stdin);
    TenonResult *result = feof(stdin) ? tenon_reflect(code, size, NULL) : NULL;
    if (!result) {
        fputs("list-bindings: the input must be readable and under 16 MiB\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < tenon_result_finding_count(result); i++)
        fputs(tenon_finding_text(tenon_result_finding(result, i), TENON_FINDING_RENDERED), stderr);
    for (size_t i = 0; i < tenon_result_entry_point_count(result); i++)
        print_bindings(tenon_result_entry_point(result, i));
    bool is_valid = tenon_result_is_valid(result);
    tenon_result_destroy(result);
    return is_valid ? 0 : 1;
}
