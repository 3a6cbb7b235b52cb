package io.workerpool.spring.selfcall;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.Value;

/** The objects that a variable may refer to, each known by the instruction that creates it. Others are left out. */
final class References implements Value {

    static final References NONE = new References(1, Set.of());

    /** A {@code long} or a {@code double}. */
    static final References WIDE = new References(2, Set.of());

    private final int size;
    private final Set<AbstractInsnNode> objects;

    private References(int size, Set<AbstractInsnNode> objects) {
        this.size = size;
        this.objects = objects;
    }

    static References to(AbstractInsnNode object) {
        return new References(1, Set.of(object));
    }

    Set<AbstractInsnNode> objects() {
        return objects;
    }

    References union(References other) {
        if (objects.containsAll(other.objects)) {
            return this;
        }
        Set<AbstractInsnNode> both = new HashSet<>(objects);
        both.addAll(other.objects);
        return new References(1, both);
    }

    @Override
    public int getSize() {
        return size;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof References that && size == that.size && objects.equals(that.objects);
    }

    @Override
    public int hashCode() {
        return objects.hashCode();
    }
}
