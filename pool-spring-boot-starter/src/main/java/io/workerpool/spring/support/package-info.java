/** What several packages use to word and report a mistake. Not for applications to import. */
@NullMarked
package io.workerpool.spring.support;

import org.jspecify.annotations.NullMarked;
