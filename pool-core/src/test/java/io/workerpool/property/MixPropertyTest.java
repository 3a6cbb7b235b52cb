package io.workerpool.property;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;

class MixPropertyTest {

    // A seed repeats the scripts but not their interleaving, so shrinking would mostly shrink the failure away.
    @Property(tries = 200, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    @AddLifecycleHook(Harness.class)
    void anyMixKeepsTheFourRules(@ForAll("scenarios") Scenario scenario) throws InterruptedException {
        scenario.play();
    }

    @Provide
    Arbitrary<Scenario> scenarios() {
        return Scenario.any(Scenario.shapes(0, 0, 1, 2, 5, 16, 300));
    }
}
