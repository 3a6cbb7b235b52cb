package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.OverridingClassLoader;

/** A bean's call to its own pooled method stops the start. */
@ExtendWith(OutputCaptureExtension.class)
class SelfCallsTest {

    private static final String BEANS = SelfCallers.class.getName();
    private static final Path SOURCE = Path.of("src/test/java/io/workerpool/spring/SelfCallers.java");

    @ParameterizedTest
    @CsvSource({
        "Direct, Direct.call,",
        "Durable, Durable.call,",
        "Variable, Variable.call,",
        "Field, Field.call,",
        "Getter, Getter.call,",
        "Lambda, Lambda.call,",
        "SerializableLambda, SerializableLambda.call,",
        "Reference, Reference.call,",
        "UnboundReference, UnboundReference.call,",
        "Reactive, Reactive.call,",
        "Anonymous, Anonymous$1.run, Anonymous.call",
        "Inner, Inner$Middle$Deep.run, Inner.call",
        "Captured, Job.run, Captured.call",
        "Inherited, Template.call,",
        "Default, Sender.call,",
        "LambdaBean, Sender.call,",
        "Constructor, Constructor.<init>,",
        "Callback, Callback.call,",
        "StaticHelper, Helper.deliver, StaticHelper.call",
        "InjectedHelper, Helper.forward, InjectedHelper.call",
        "SuperCall, SuperCall.call,",
        "NeverMade, NeverMade.call,",
        "WithLookup, WithLookup.call,",
        "OtherPool, OtherPool.call,",
        "Attribute, Attribute.call,",
        "OtherThread, OtherThread.call,",
        "SharedHelper, SharedHelper.deliver, SharedHelper.call"
    })
    void theCallingMethodAndItsLineAreNamed(String bean, String caller, String entryPoint) throws Exception {
        String failure = App.of(Class.forName(BEANS + "$" + bean))
                .with("pool.instances.default.capacity=1", "pool.instances.other.capacity=1")
                .failure();

        assertThat(failure)
                .containsOnlyOnce("is called by its own bean")
                .contains(" at " + BEANS + "$" + caller + "(SelfCallers.java:" + markedLine(SOURCE, bean) + ")"
                        + (entryPoint == null ? "." : ", reached from " + BEANS + "$" + entryPoint + "."));
    }

    @Test
    void theMessageGivesTheWaysOut() {
        assertThat(App.of(SelfCallers.Direct.class).failure())
                .contains("Direct.send(String)", "another bean", "@Lazy or an ObjectProvider", "that is not pooled")
                .doesNotContain("the same pool");
        assertThat(App.of(SelfCallers.Attribute.class).failure()).contains("the same pool and sets no other attribute");
    }

    @Test
    void aClassFileThatIsNewerThanAsmIsStillSearched() throws Exception {
        App app = withClassFile(
                "Direct",
                bytes -> ByteBuffer.wrap(bytes).putShort(6, (short) 200).array());

        assertThat(app.failure()).contains("Direct.call(SelfCallers.java:" + markedLine(SOURCE, "Direct") + ")");
    }

    @Test
    void aDamagedClassFileIsNamedInAWarning(CapturedOutput output) throws Exception {
        withClassFile("Inherited", bytes -> Arrays.copyOf(bytes, 40)).start().close();

        assertThat(output).contains("Could not check all of " + BEANS + "$Inherited", "Not read: " + BEANS);
    }

    @Test
    void aMissingClassFileIsNamedInAWarning(CapturedOutput output) throws Exception {
        withClassFile("Inherited", bytes -> null).start().close();

        assertThat(output).contains("Not read: " + BEANS + "$Inherited (no class file)");
    }

    @Test
    void aClassWithoutPooledMethodsIsNotRead(CapturedOutput output) throws Exception {
        withClassFile("Helper", bytes -> null).start().close();

        assertThat(output).doesNotContain("Could not check");
    }

    /** Returns the number of the line whose comment has this word. */
    static int markedLine(Path source, String word) throws IOException {
        List<String> lines = Files.readAllLines(source);
        return IntStream.rangeClosed(1, lines.size())
                .filter(line -> lines.get(line - 1).matches(".*// .*\\b" + word + "\\b.*"))
                .findFirst()
                .orElseThrow();
    }

    /** The bean's class loads as usual, but whoever reads its file gets the changed bytes. */
    private static App withClassFile(String bean, UnaryOperator<byte[]> change) throws ClassNotFoundException {
        ClassLoader loader = new OverridingClassLoader(SelfCallsTest.class.getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String name) {
                return name.startsWith(BEANS);
            }

            @Override
            public InputStream getResourceAsStream(String name) {
                if (!name.endsWith("$" + bean + ".class")) {
                    return super.getResourceAsStream(name);
                }
                try (InputStream file = super.getResourceAsStream(name)) {
                    byte[] changed = change.apply(file.readAllBytes());
                    return changed == null ? null : new ByteArrayInputStream(changed);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        };
        return App.of(loader.loadClass(BEANS + "$" + bean)).withInitializer(context -> context.setClassLoader(loader));
    }
}
