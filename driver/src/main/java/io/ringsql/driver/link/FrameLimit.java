package io.ringsql.driver.link;

/** How much of a result a server sends at a time. A frame ends with the row that reaches either. */
public record FrameLimit(int rows, int bytes) {
  /**
   * G1 treats much larger buffers as humongous objects on a small heap, which causes full
   * collections.
   */
  public static final FrameLimit DEFAULT = new FrameLimit(10_000, 200_000);

  /** Clients ask for zero or less to leave the size to the server. */
  public int rowsFor(int asked) {
    return asked <= 0 ? rows : Math.min(asked, rows);
  }
}
