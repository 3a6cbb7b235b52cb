package io.workerpool.spring.selfcall;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** A method in a class file. There is one instance for each, so it is compared by identity. */
final class MethodCode {

    final ClassNode owner;
    final MethodNode node;

    MethodCode(ClassNode owner, MethodNode node) {
        this.owner = owner;
        this.node = node;
    }

    /** Returns whether the method has any of the access flags. */
    boolean is(int flags) {
        return (node.access & flags) != 0;
    }

    boolean isConstructor() {
        return node.name.equals("<init>");
    }

    boolean canBeOverridden() {
        return !is(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL)
                && (owner.access & Opcodes.ACC_FINAL) == 0;
    }

    /** Java's {@code lambda$send$0}, and Kotlin's {@code send$lambda$0}. */
    boolean isLambdaBody() {
        return node.name.startsWith("lambda$") || node.name.contains("$lambda");
    }

    /** Returns whether a compiler wrote it to pass a call on. Kotlin's {@code $suspendImpl} holds the user's code. */
    boolean isStub() {
        return is(Opcodes.ACC_SYNTHETIC) && !isLambdaBody() && !node.name.endsWith("$suspendImpl");
    }

    String name() {
        return owner.name.replace('/', '.') + "." + node.name;
    }

    /** Returns the file and line of an instruction, as far as the compiler kept them. */
    String sourceOf(AbstractInsnNode instruction) {
        String file = owner.sourceFile != null ? owner.sourceFile : "Unknown Source";
        for (AbstractInsnNode earlier = instruction; earlier != null; earlier = earlier.getPrevious()) {
            if (earlier instanceof LineNumberNode number) {
                return file + ":" + number.line;
            }
        }
        return file;
    }
}
