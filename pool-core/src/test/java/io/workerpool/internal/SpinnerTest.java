package io.workerpool.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class SpinnerTest {

    private final Spinner spinner = new Spinner();

    @BeforeEach
    void needsASecondProcessor() {
        assumeFalse(Jvm.HAS_ONE_PROCESSOR);
    }

    @Test
    void wastedSpinsMakeWaitsGoWithoutOne() {
        assertThat(spinsMade(1_000, false)).isBetween(1, 20);
    }

    @Test
    void spinsThatPaidOffBuyAFewWastedOnes() {
        assertThat(spinsMade(100, true)).isEqualTo(100);

        assertThat(spinsMade(8, false)).isEqualTo(8);
        assertThat(spinsMade(100, true)).isEqualTo(100);
    }

    @Test
    void aLongRunOfLuckBuysNoMoreThanAShortOne() {
        spinsMade(100_000, true);

        assertThat(spinsMade(1_000, false)).isBetween(1, 30);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadParksInsteadOfSpinning() throws Exception {
        FutureTask<Integer> spins = new FutureTask<>(() -> spinsMade(1, true));
        Jvm.virtualThreads().newThread(spins).start();

        assertThat(spins.get()).isZero();
        assertThat(spinsMade(1, true)).isOne();
    }

    private int spinsMade(int waits, boolean payOff) {
        int spins = 0;
        for (int wait = 0; wait < waits; wait++) {
            boolean[] looked = {false};
            spinner.spinUntil(
                    () -> {
                        looked[0] = true;
                        return payOff;
                    },
                    0);
            spins += looked[0] ? 1 : 0;
        }
        return spins;
    }
}
