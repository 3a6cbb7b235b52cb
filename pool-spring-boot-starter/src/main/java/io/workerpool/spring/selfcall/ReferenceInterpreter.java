package io.workerpool.spring.selfcall;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Interpreter;

/** Follows references through one method's variables, casts and branches, for ASM's analyzer. */
final class ReferenceInterpreter extends Interpreter<References> {

    /** The instructions whose effect reaches beyond the method. Each may be reported more than once. */
    interface Effects {

        References call(MethodInsnNode call, List<References> arguments);

        void createLambda(InvokeDynamicInsnNode creation, List<References> captured);

        References getField(FieldInsnNode field, References owner);

        void putField(FieldInsnNode field, References owner, References value);

        void returnValue(References value);
    }

    // Asked only for the size of an instruction's result.
    private final BasicInterpreter sizes = new BasicInterpreter();
    private final List<References> arguments;
    private final Effects effects;
    private int nextArgument;

    /** The arguments begin with the receiver, if there is one. Those that are missing at the end are unknown. */
    ReferenceInterpreter(List<References> arguments, Effects effects) {
        super(Opcodes.ASM9);
        this.arguments = arguments;
        this.effects = effects;
    }

    @Override
    public @Nullable References newValue(@Nullable Type type) {
        return unknown(sizes.newValue(type));
    }

    @Override
    public References newParameterValue(boolean isInstanceMethod, int local, Type type) {
        int position = nextArgument++;
        return asType(type, position < arguments.size() ? arguments.get(position) : References.NONE);
    }

    @Override
    public @Nullable References newOperation(AbstractInsnNode instruction) throws AnalyzerException {
        return instruction instanceof TypeInsnNode creation && !ClassFiles.isJdk(creation.desc)
                ? References.to(creation)
                : unknown(sizes.newOperation(instruction));
    }

    @Override
    public References copyOperation(AbstractInsnNode instruction, References value) {
        return value;
    }

    @Override
    public @Nullable References unaryOperation(AbstractInsnNode instruction, References value)
            throws AnalyzerException {
        if (instruction instanceof FieldInsnNode field && field.getOpcode() == Opcodes.GETFIELD) {
            Type type = Type.getType(field.desc);
            return asType(type, type.getSort() == Type.OBJECT ? effects.getField(field, value) : References.NONE);
        }
        return instruction.getOpcode() == Opcodes.CHECKCAST
                ? value
                : unknown(sizes.unaryOperation(instruction, BasicValue.UNINITIALIZED_VALUE));
    }

    @Override
    public @Nullable References binaryOperation(AbstractInsnNode instruction, References first, References second)
            throws AnalyzerException {
        if (instruction instanceof FieldInsnNode field) {
            effects.putField(field, first, second);
        }
        return unknown(
                sizes.binaryOperation(instruction, BasicValue.UNINITIALIZED_VALUE, BasicValue.UNINITIALIZED_VALUE));
    }

    @Override
    public @Nullable References ternaryOperation(
            AbstractInsnNode instruction, References array, References index, References value) {
        return null;
    }

    @Override
    public References naryOperation(AbstractInsnNode instruction, List<? extends References> values) {
        if (instruction instanceof MethodInsnNode call) {
            return asType(Type.getReturnType(call.desc), effects.call(call, List.copyOf(values)));
        }
        if (instruction instanceof InvokeDynamicInsnNode dynamic) {
            if (Lambdas.bodyOf(dynamic) == null) {
                return asType(Type.getReturnType(dynamic.desc), References.NONE);
            }
            effects.createLambda(dynamic, List.copyOf(values));
            return References.to(dynamic);
        }
        return References.NONE;
    }

    @Override
    public void returnOperation(AbstractInsnNode instruction, References value, References expected) {
        effects.returnValue(value);
    }

    @Override
    public References merge(References first, References second) {
        return first.getSize() == second.getSize() ? first.union(second) : References.NONE;
    }

    private static References asType(Type type, References value) {
        if (type.getSort() == Type.OBJECT) {
            // Where a lambda boxes a long, the value has another size than the parameter.
            return value.getSize() == 1 ? value : References.NONE;
        }
        return type.getSize() == 2 ? References.WIDE : References.NONE;
    }

    private static @Nullable References unknown(@Nullable BasicValue value) {
        if (value == null) {
            return null;
        }
        return value.getSize() == 2 ? References.WIDE : References.NONE;
    }
}
