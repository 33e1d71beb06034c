/**
 * What laggard says about jobs, nodes and capacity, as sentences and tables that know no medium.
 * The terminal and the pages only lay it out, so both use the same words. Every string here is raw
 * text, often a user's: whoever writes it out escapes it.
 */
package org.laggard.report.content;
