package io.workerpool.spring.selfcall;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Reads class files on demand, and resolves methods and fields in them. Types go by their internal names, and methods
 * by their signature: the name followed by the descriptor.
 *
 * <p>The JDK's classes are never read. {@code Consumer.andThen} calls {@code accept} on {@code this}, and that must not
 * stop every application with a pooled consumer.
 */
final class ClassFiles {

    private static final int VERSION_OFFSET = 4;

    private final ClassLoader loader;
    private final Map<String, List<ClassNode>> hierarchies = new HashMap<>();
    private final Map<ClassNode, Map<String, MethodCode>> methods = new HashMap<>();
    private final Map<String, String> unread = new LinkedHashMap<>();

    ClassFiles(ClassLoader loader) {
        this.loader = loader;
    }

    static boolean isJdk(String type) {
        return type.startsWith("java/") || type.startsWith("javax/") || type.startsWith("jdk/");
    }

    List<String> unread() {
        return List.copyOf(unread.values());
    }

    void noteUnread(String name, Object reason) {
        unread.putIfAbsent(name, name.replace('/', '.') + " (" + reason + ")");
    }

    /** Returns the type and all its supertypes that can be read, each before its own supertypes. */
    List<ClassNode> hierarchyOf(String type) {
        List<ClassNode> hierarchy = hierarchies.get(type);
        if (hierarchy == null) {
            hierarchy = new ArrayList<>();
            ClassNode node = read(type);
            if (node != null) {
                hierarchy.add(node);
                List<String> parents = new ArrayList<>(node.interfaces);
                parents.add(0, node.superName);
                for (String parent : parents) {
                    List<ClassNode> inherited = hierarchyOf(parent);
                    hierarchy.removeAll(inherited);
                    hierarchy.addAll(inherited);
                }
            }
            hierarchies.put(type, hierarchy);
        }
        return hierarchy;
    }

    /** Returns every method that the type declares or that a supertype does, the overridden ones too. */
    List<MethodCode> methodsOf(String type) {
        List<MethodCode> all = new ArrayList<>();
        for (ClassNode node : hierarchyOf(type)) {
            all.addAll(declaredIn(node).values());
        }
        return all;
    }

    /** Returns the method that a call reaches on an instance of exactly this type. */
    @Nullable
    MethodCode resolve(String type, String signature) {
        // The order puts superclasses before interfaces, and an interface before those that it extends.
        for (ClassNode node : hierarchyOf(type)) {
            MethodCode method = declaredIn(node).get(signature);
            if (method != null && (node.name.equals(type) || !method.is(Opcodes.ACC_PRIVATE))) {
                return method.is(Opcodes.ACC_BRIDGE) ? bridgedBy(method, type) : method;
            }
        }
        return null;
    }

    /**
     * Returns a unique name for a field that keeps the value that it is given, or null for any other field. A field
     * that can be set again may hold the bean at first and its proxy later.
     */
    @Nullable
    String stableField(FieldInsnNode access) {
        for (ClassNode node : hierarchyOf(access.owner)) {
            for (FieldNode field : node.fields) {
                if (field.name.equals(access.name)) {
                    boolean stable = (field.access & Opcodes.ACC_FINAL) != 0 || isAssignedOnce(field, node);
                    return stable ? node.name + "." + field.name : null;
                }
            }
        }
        return null;
    }

    private static boolean isAssignedOnce(FieldNode field, ClassNode owner) {
        // An annotation may have Spring inject it.
        if ((field.access & Opcodes.ACC_PRIVATE) == 0 || field.visibleAnnotations != null) {
            return false;
        }
        int assignments = 0;
        for (MethodNode method : owner.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof FieldInsnNode access
                        && access.getOpcode() == Opcodes.PUTFIELD
                        && access.name.equals(field.name)) {
                    assignments++;
                }
            }
        }
        return assignments == 1;
    }

    private @Nullable MethodCode bridgedBy(MethodCode bridge, String type) {
        for (AbstractInsnNode instruction : bridge.node.instructions) {
            if (instruction instanceof MethodInsnNode call && call.name.equals(bridge.node.name)) {
                boolean virtual =
                        call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
                if (virtual && !call.desc.equals(bridge.node.desc)) {
                    return resolve(type, call.name + call.desc);
                }
                if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
                    return resolve(call.owner, call.name + call.desc);
                }
            }
        }
        return bridge;
    }

    private Map<String, MethodCode> declaredIn(ClassNode node) {
        Map<String, MethodCode> declared = methods.get(node);
        if (declared == null) {
            declared = new LinkedHashMap<>();
            for (MethodNode method : node.methods) {
                declared.put(method.name + method.desc, new MethodCode(node, method));
            }
            methods.put(node, declared);
        }
        return declared;
    }

    private @Nullable ClassNode read(String type) {
        if (isJdk(type) || type.startsWith("[")) {
            return null;
        }
        try (InputStream file = loader.getResourceAsStream(type + ".class")) {
            if (file == null) {
                noteUnread(type, "no class file");
                return null;
            }
            byte[] bytes = file.readAllBytes();
            // ASM refuses a version that it does not know, though few versions change the instructions or constants.
            // If one does, parsing fails below and the class is reported.
            ByteBuffer.wrap(bytes).putInt(VERSION_OFFSET, Opcodes.V17);
            ClassNode node = new ClassNode();
            new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
            return node;
        } catch (IOException | RuntimeException unreadable) {
            noteUnread(type, unreadable);
            return null;
        }
    }
}
