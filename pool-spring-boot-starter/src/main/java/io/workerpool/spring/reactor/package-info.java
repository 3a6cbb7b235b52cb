/** Keeps Reactor's event loops from waiting for room. Not for applications to import. */
@NullMarked
package io.workerpool.spring.reactor;

import org.jspecify.annotations.NullMarked;
