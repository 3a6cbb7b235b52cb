package io.workerpool.spring.selfcall;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Reads the instruction that creates a lambda or a method reference. */
final class Lambdas {

    /** These run every function that they are given before they return, and on the same thread. */
    private static final Set<String> SYNCHRONOUS_TYPES = Set.of(
            "java/util/Optional",
            "org/springframework/transaction/support/TransactionOperations",
            "org/springframework/transaction/support/TransactionTemplate");

    private Lambdas() {}

    /** Returns the method that the lambda calls, or null if the instruction creates no lambda. */
    static @Nullable Handle bodyOf(InvokeDynamicInsnNode creation) {
        return creation.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                        && creation.bsmArgs[1] instanceof Handle body
                        && body.getTag() != Opcodes.H_NEWINVOKESPECIAL
                ? body
                : null;
    }

    /** Returns the instruction that does what the handle does. */
    static MethodInsnNode asCall(Handle body) {
        int opcode = switch (body.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
            case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
            default -> Opcodes.INVOKEVIRTUAL;
        };
        return new MethodInsnNode(opcode, body.getOwner(), body.getName(), body.getDesc(), body.isInterface());
    }

    /** Returns whether the lambda goes straight to a method that is known to run it on the creating thread. */
    static boolean runsOnCreatingThread(InvokeDynamicInsnNode creation, MethodCode creator) {
        AbstractInsnNode next = creation.getNext();
        // Labels and line numbers have no opcode.
        while (next != null && next.getOpcode() < 0) {
            next = next.getNext();
        }
        if (!(next instanceof MethodInsnNode call)) {
            return false;
        }
        if (call.owner.startsWith("java/util/stream/")) {
            return !usesParallelStream(creator);
        }
        return SYNCHRONOUS_TYPES.contains(call.owner) || (ClassFiles.isJdk(call.owner) && isIteration(call));
    }

    private static boolean isIteration(MethodInsnNode call) {
        // ConcurrentHashMap has a parallel forEach, which takes a threshold first.
        return call.name.startsWith("forEach") && call.desc.startsWith("(Ljava/util/function/");
    }

    private static boolean usesParallelStream(MethodCode method) {
        for (AbstractInsnNode instruction : method.node.instructions) {
            if (instruction instanceof MethodInsnNode call
                    && (call.name.equals("parallel") || call.name.equals("parallelStream"))) {
                return true;
            }
        }
        return false;
    }
}
