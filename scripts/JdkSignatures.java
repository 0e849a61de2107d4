// Writes the names and types of the JDK's public API, which poem reads in place of its classes:
//
//   java scripts/JdkSignatures.java | gzip -9n > src/poem/program/java/jdk.tsv.gz
//
// A line has a class's name, a tab, and JSON in the order that poem/program/java/jdk.py reads.
// A line `package.*` names a package.

import java.util.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.ToolProvider;

public class JdkSignatures {
    static final List<String> MODULES = List.of(
        "java.base", "java.logging", "java.naming", "java.net.http", "java.rmi", "java.scripting", "java.sql", "java.xml");
    static final Set<String> MODIFIERS = Set.of("public", "protected", "static", "abstract", "final");
    static final Map<String, String> lines = new TreeMap<>();
    static Elements elements;

    public static void main(String[] arguments) {
        var options = List.of("-proc:none", "--add-modules", String.join(",", MODULES));
        var task = ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, null);
        elements = ((com.sun.source.util.JavacTask) task).getElements();
        for (String module : MODULES) {
            for (var export : ElementFilter.exportsIn(elements.getModuleElement(module).getDirectives())) {
                if (export.getTargetModules() == null) {
                    lines.put(export.getPackage() + ".*", "");
                    ElementFilter.typesIn(visible(export.getPackage())).forEach(JdkSignatures::add);
                }
            }
        }
        lines.forEach((name, json) -> System.out.println(name + "\t" + json));
    }

    static void add(TypeElement type) {
        if (lines.putIfAbsent(type.toString(), "") != null) return;
        var supertypes = new ArrayList<TypeMirror>(type.getInterfaces());
        if (type.getSuperclass() instanceof DeclaredType superclass && superclass.getKind() != TypeKind.NONE) {
            supertypes.add(0, superclass);
        } else if (type.getKind().isInterface()) {
            supertypes.add(0, elements.getTypeElement("java.lang.Object").asType());
        }
        var members = visible(type);
        var methods = members.stream().filter(ExecutableElement.class::isInstance).map(ExecutableElement.class::cast);
        lines.put(type.toString(), list(
            quoted(type.getKind().isInterface() ? "interface" : type.getKind().name().toLowerCase()),
            quoted(modifiers(type)),
            quoted(type.getNestingKind().isNested() ? type.getEnclosingElement() : ""),
            variables(type),
            list(supertypes.stream().map(JdkSignatures::type)),
            list(ElementFilter.fieldsIn(members).stream().map(
                field -> list(quoted(field), quoted(modifiers(field)), type(field.asType())))),
            list(methods.map(JdkSignatures::method)),
            list(ElementFilter.typesIn(members).stream().map(member -> quoted(member.getSimpleName())))));
        ElementFilter.typesIn(members).forEach(JdkSignatures::add);
        supertypes.forEach(supertype -> add((TypeElement) ((DeclaredType) supertype).asElement()));
    }

    static String method(ExecutableElement method) {
        return list(
            quoted(method.getSimpleName()),
            quoted(modifiers(method) + (method.isVarArgs() ? " variadic" : "")),
            variables(method),
            list(method.getParameters().stream().map(parameter -> type(parameter.asType()))),
            type(method.getReturnType()));
    }

    static String type(TypeMirror type) {
        return switch (type.getKind()) {
            case ARRAY -> list(quoted("[]"), type(((ArrayType) type).getComponentType()));
            case WILDCARD -> Stream.of(((WildcardType) type).getExtendsBound(), ((WildcardType) type).getSuperBound())
                .filter(Objects::nonNull).map(JdkSignatures::type).findFirst().orElse(quoted("?"));
            case DECLARED -> {
                var declared = (DeclaredType) type;
                var arguments = declared.getTypeArguments();
                yield arguments.isEmpty() ? quoted(declared.asElement()) : headed(declared.asElement(), arguments);
            }
            default -> quoted(type);
        };
    }

    static String variables(Parameterizable owner) {
        return list(owner.getTypeParameters().stream().map(variable -> headed(variable, variable.getBounds())));
    }

    static List<? extends Element> visible(Element owner) {
        return owner.getEnclosedElements().stream().filter(one -> modifiers(one).matches("(public|protected).*")).toList();
    }

    static String modifiers(Element element) {
        return element.getModifiers().stream().map(Modifier::toString).filter(MODIFIERS::contains)
            .collect(Collectors.joining(" "));
    }

    static String headed(Element head, List<? extends TypeMirror> types) {
        return list(Stream.concat(Stream.of(quoted(head)), types.stream().map(JdkSignatures::type)));
    }

    static String quoted(Object text) {
        return "\"" + text + "\"";
    }

    static String list(String... items) {
        return list(Stream.of(items));
    }

    static String list(Stream<String> items) {
        return items.collect(Collectors.joining(",", "[", "]"));
    }
}
