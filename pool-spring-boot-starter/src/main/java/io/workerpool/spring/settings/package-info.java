/** Reads and checks the settings. Not for applications to import. */
@NullMarked
package io.workerpool.spring.settings;

import org.jspecify.annotations.NullMarked;
