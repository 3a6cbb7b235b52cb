package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.workerpool.Pool;
import io.workerpool.PoolFullException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.env.PropertySource;

class SettingsTest {

    private static final String MAIL = "pool:\n  instances:\n    mail:\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue-capcity     | 5          | capacity, queue-capacity, submit-timeout, min-workers, idle-timeout
            capacity          | 0          | whole number of at least 1
            capacity          | lots       | whole number of at least 1
            capacity          | 2.5        | whole number of at least 1
            capacity          | 020        | cannot be '020'
            capacity          | 0x10       | cannot be '0x10'
            capacity          | 0b11       | cannot be '0b11'
            capacity          | 1:30       | cannot be '1:30'
            capacity          | 1e3        | cannot be '1e3'
            capacity          | &size 020  | in decimal digits with no leading zero
            retry.attempts    | 010        | cannot be '010'
            capacity          | 9999999999 | at most 2147483647
            capacity          | ${absent}  | Could not resolve placeholder 'absent'
            queue_capacity    | -1         | whole number of at least 0
            minWorkers        | 100000     | Set min-workers to at most
            idle-timeout      | 30         | with a unit
            shutdown-timeout  | 20         | with a unit
            propagate-context | perhaps    | true or false
            idle-timeout      | soon       | with a unit
            submit-timeout    | 30         | with a unit
            submit-timeout    | -1s        | positive duration
            threads           | green      | platform or virtual
            run-timeout       | 30         | with a unit
            queue-timeout     | -1s        | 0 or none for no limit
            retry             | 3          | retry.attempts, retry.delay, retry.max-delay
            retry.attempts    | 0          | whole number of at least 1
            retry.maxDelay    | 30         | with a unit
            rate-limit.starts | 0          | or to none
            rate-limit.period | 0          | Set it to a positive duration
            rateLimit.period  | 1m         | but no rate-limit.starts
            capacity.of.mine  | 1          | is not a setting
            """)
    void aMistakeNamesItsKeyFileLineAndWhatIsAllowed(String key, String value, String allowed) throws IOException {
        assertThat(yaml(MAIL + "      " + key + ": " + value).failure())
                .contains("'pool.instances.mail." + key + "'", "application.yml] - 4:", allowed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"#10", "0x10", "020", "1 0", "10 # workers", "1,000", "1_000"})
    void onlyAPlainDecimalNumberIsANumber(String text) throws IOException {
        assertThat(file("application.properties", "pool.instances.mail.capacity=" + text)
                        .failure())
                .contains("cannot be '" + text + "'", "in decimal digits");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "size: 020\n" + MAIL + "      capacity: ${size}",
                "size: &size 020\n" + MAIL + "      capacity: *size",
                "\uFEFFpool.instances.mail.capacity: 020",
                "other: 1\r\n---\r\npool: {instances: {mail: {queue-capacity: 5, capacity: 020}}}\r\n"
            })
    void yamlsOctalNumberIsRefusedWhereverItIsWritten(String text) throws IOException {
        assertThat(yaml(text).failure()).contains("cannot be '020'");
    }

    @Test
    void yamlsDecimalNumbersAreRead() throws IOException {
        assertThat(poolsOf(yaml("size: 20 # 020\n" + MAIL + "      capacity: ${size}\n      queue-capacity: 1_000")))
                .containsExactly("mail 20+1000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"capcity: 5", "capacity: 0", "idle-timeout: 30"})
    void theDefaultsAreCheckedEvenWhereOverridden(String setting) throws IOException {
        App app = yaml("pool:\n  defaults:\n    " + setting)
                .with("pool.instances.mail.capacity=1", "pool.instances.mail.idle-timeout=1s");

        assertThat(app.failure()).contains("'pool.defaults.", "application.yml] - 3:");
    }

    @Test
    void minWorkersAboveCapacityNamesBothKeys() throws IOException {
        assertThat(yaml(MAIL + "      capacity: 2\n  defaults:\n    min-workers: 3")
                        .failure())
                .contains("'pool.defaults.min-workers'", "- 6:", "'pool.instances.mail.capacity'", "- 4:", "at most 2");
    }

    @Test
    void aDelayAboveTheMaxDelayNamesBothKeys() throws IOException {
        App app = yaml(MAIL + "      retry:\n        delay: 5s").withVariables("POOL_DEFAULTS_RETRY_MAX_DELAY=2s");

        assertThat(app.failure())
                .contains("'pool.instances.mail.retry.delay'", "- 5:", "POOL_DEFAULTS_RETRY_MAX_DELAY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RETRY_DELAY=5m", "RETRY_MAXDELAY=10ms"})
    void aDelayThatIsNotSetGivesWayToTheOneThatIs(String variable) throws IOException {
        assertThat(poolsOf(orderEvents().withVariables("POOL_INSTANCES_ORDER_EVENTS_" + variable)))
                .containsExactly("order-events 3+10");
    }

    @Test
    void aPeriodInTheDefaultsNeedsAPoolWithStarts() throws IOException {
        String period = "pool.defaults.rate-limit.period=1m";

        assertThat(orderEvents().with(period).failure())
                .contains("'pool.defaults.rate-limit.period'", "no rate-limit.starts");
        assertThat(poolsOf(orderEvents().with(period, "pool.instances.mail.rate-limit.starts=5")))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"instances: mail", "instances: [mail]", "instances: {mail: 3}", "defaults: 3"})
    void aValueOrListWhereKeysBelongIsRefused(String line) throws IOException {
        assertThat(yaml("pool:\n  " + line).failure()).contains("- 2:", "pool.instances.<name>.<setting>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"POOL_INSTANCES_MAIL_CAPCITY", "POOL_DEFAULTS_CAPCITY", "POOL_INSTANCES_MAIL_CAPACITY"})
    void aMistakenVariableIsNamed(String variable) {
        assertThat(App.of().withVariables(variable + "=0").failure()).contains("'" + variable + "'");
    }

    @Test
    void quotedTextCannotForgeALogLine() {
        assertThat(App.of().with("pool.instances.mail.capacity=1\nERROR forged").failure())
                .contains("1\\u000aERROR forged")
                .doesNotContain("\n");
        assertThat(App.of().with("pool.instances[a\nb].capacity=1").failure()).contains("no usable pool name");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pool.instances.order-events.queueCapacity",
                "pool.instances.order_events.queue_capacity",
                "pool.instances.orderEvents.queue-capacity",
                "pool.instances[order-events].queue-capacity",
                "POOL.INSTANCES.ORDER_EVENTS.QUEUE_CAPACITY"
            })
    void everySpellingOfAPropertyReachesTheSamePool(String key) throws IOException {
        assertThat(poolsOf(orderEvents().with(key + "=7"))).containsExactly("order-events 3+7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "POOL_INSTANCES_ORDEREVENTS_QUEUECAPACITY",
                "POOL_INSTANCES_ORDEREVENTS_QUEUE_CAPACITY",
                "POOL_INSTANCES_ORDER_EVENTS_QUEUECAPACITY",
                "POOL_INSTANCES_ORDER_EVENTS_QUEUE_CAPACITY",
                "pool_instances_order_events_queue_capacity",
                "pool.instances.order-events.queue-capacity"
            })
    void everySpellingOfAVariableReachesTheSamePool(String variable) throws IOException {
        assertThat(poolsOf(orderEvents().withVariables(variable + "=7"))).containsExactly("order-events 3+7");
    }

    @Test
    void variablesAloneDeclarePools() {
        App app = App.of()
                .withVariables(
                        "POOL_DEFAULTS_CAPACITY=2",
                        "POOL_DEFAULTS_QUEUE_CAPACITY=4",
                        "POOL_INSTANCES_MAIL_QUEUE_CAPACITY=5",
                        "POOL_INSTANCES_ORDER_EVENTS_CAPACITY=3",
                        "POOL_INSTANCES_SHARD_1_CAPACITY=6",
                        "pool.instances.dotted.capacity=7");

        assertThat(poolsOf(app)).containsExactly("dotted 7+4", "mail 2+5", "order-events 3+4", "shard-1 6+4");
    }

    @Test
    void aVariableWithTwoReadingsGoesToThePoolThatExists() throws IOException {
        App app = yaml("pool.instances.mail-queue.capacity: 1").withVariables("POOL_INSTANCES_MAIL_QUEUE_CAPACITY=5");

        assertThat(poolsOf(app)).containsExactly("mail-queue 5+1000");
    }

    @Test
    void aVariableThatFitsTwoPoolsIsRefused() throws IOException {
        App app = yaml(MAIL + "    mail-queue:").withVariables("POOL_INSTANCES_MAIL_QUEUE_CAPACITY=5");

        assertThat(app.failure()).contains("POOL_INSTANCES_MAIL_QUEUE_CAPACITY", "'mail' and 'mail-queue'");
    }

    @Test
    void aProfileOverridesOneSettingAndKeepsTheName() throws IOException {
        file("application-live.properties", "pool.instances.orderEvents.queueCapacity=7");

        assertThat(poolsOf(orderEvents().with("spring.profiles.active=live"))).containsExactly("order-events 3+7");
    }

    @ParameterizedTest
    @CsvSource({"application.yml, ': '", "application.properties, ="})
    void aByteOrderMarkAndWindowsLineEndsChangeNothing(String name, String separator) throws IOException {
        String text = "\uFEFFpool.instances.mail.capacity=3\r\npool.instances.mail.queue-capacity=7\r\n";

        assertThat(poolsOf(file(name, text.replace("=", separator)))).containsExactly("mail 3+7");
    }

    @Test
    void aSourceThatCannotListItsKeysIsStillAsked() throws IOException {
        App app = yaml(MAIL + "      capacity: 3").withSource(new PropertySource<Object>("vault") {
            @Override
            public Object getProperty(String key) {
                return key.equals("pool.instances.mail.queue-capacity") ? 7 : null;
            }
        });

        assertThat(poolsOf(app)).containsExactly("mail 3+7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mail:", "mail: {capacity: '${absent:}'}"})
    void aPoolWithNoSettingsHasTheDefaults(String line) throws IOException {
        assertThat(poolsOf(yaml("pool:\n  defaults:\n    capacity: 2\n  instances:\n    " + line)))
                .containsExactly("mail 2+1000");
    }

    @Test
    void anEmptyMapDeclaresAPoolWhereBootKeepsIt() throws IOException {
        assumeFalse(SpringBootVersion.getVersion().startsWith("3."), "Boot 3 drops empty maps from YAML");

        assertThat(poolsOf(yaml("pool.defaults.capacity: 2\npool.instances.mail: {}")))
                .containsExactly("mail 2+1000");
    }

    @Test
    void placeholdersAreResolved() throws IOException {
        assertThat(poolsOf(yaml(MAIL + "      capacity: ${SIZE}").withVariables("SIZE=5")))
                .containsExactly("mail 5+1000");
    }

    @Test
    void theApplicationsOwnKeysUnderPoolAreLeftAlone() throws IOException {
        App app = yaml("pool:\n  size: 4\n  defaults:\n    capacity: 2")
                .withVariables("POOL=a", "POOL_SIZE=9", "POOL_INSTANCES=3");

        assertThat(poolsOf(app)).containsExactly("default 2+1000");
    }

    @Test
    void aBareZeroSubmitTimeoutRefusesAtOnceAndNoneLiftsIt() throws Exception {
        App app = App.of()
                .with("pool.defaults.capacity=1", "pool.defaults.queue-capacity=0", "pool.defaults.submit-timeout=0")
                .with("pool.instances.strict=", "pool.instances.patient.submit-timeout=none");
        try (var context = app.start();
                var gate = new Gate()) {
            Pools pools = context.getBean(Pools.class);
            pools.all().forEach(pool -> pool.addTask(gate::pass));

            assertThatExceptionOfType(PoolFullException.class)
                    .isThrownBy(() -> pools.get("strict").addTask(() -> {}));

            Thread submitter = new Thread(() -> pools.get("patient").addTask(() -> {}));
            submitter.start();
            await().until(() -> pools.get("patient").stats().waitingSubmitters() == 1);
            gate.open();
            submitter.join();
        }
    }

    @Test
    void aBareZeroRunTimeoutNeedsNoUnitAndLiftsTheLimit() throws IOException {
        App app = yaml(MAIL + "      run-timeout: 0").with("pool.defaults.run-timeout=30s", "pool.instances.limited=");
        try (var context = app.start()) {
            Pools pools = context.getBean(Pools.class);

            assertThat(pools.get("mail").settings()).doesNotContainKey("run-timeout");
            assertThat(pools.get("limited").settings()).containsEntry("run-timeout", Duration.ofSeconds(30));
        }
    }

    @Test
    void idleWorkersRetireDownToMinWorkers() throws Exception {
        try (var context = App.of()
                        .with("pool.defaults.min-workers=1", "pool.defaults.idle-timeout=1ms")
                        .start();
                var gate = new Gate()) {
            Pool pool = context.getBean(Pool.class);
            assertThat(pool.runningWorkers()).isEqualTo(1);
            pool.addTask(gate::pass);
            pool.addTask(gate::pass);
            await().until(() -> pool.stats().busyWorkers() == 2);
            gate.open();

            await().atMost(Duration.ofSeconds(30)).until(() -> pool.runningWorkers() == 1);
        }
    }

    private App orderEvents() throws IOException {
        return yaml("pool:\n  instances:\n    order-events:\n      capacity: 3\n      queue-capacity: 10");
    }

    private App yaml(String text) throws IOException {
        return file("application.yml", text);
    }

    private App file(String name, String text) throws IOException {
        Files.writeString(directory.resolve(name), text);
        return App.of().with("spring.config.location=" + directory.toUri());
    }

    private static List<String> poolsOf(App app) {
        try (var context = app.start()) {
            return context.getBean(Pools.class).all().stream()
                    .map(pool -> pool.name() + " " + pool.capacity() + "+" + pool.queueCapacity())
                    .toList();
        }
    }
}
