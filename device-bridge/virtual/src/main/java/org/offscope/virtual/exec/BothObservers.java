package org.offscope.virtual.exec;

record BothObservers(Observer first, Observer second) implements Observer {
    @Override
    public void accessed(Wave wave, Access access, long[] addresses, long offset, int bytes) {
        first.accessed(wave, access, addresses, offset, bytes);
        second.accessed(wave, access, addresses, offset, bytes);
    }

    @Override
    public void storing(Wave wave, int lane, long address, int bytes, long value) {
        first.storing(wave, lane, address, bytes, value);
        second.storing(wave, lane, address, bytes, value);
    }

    @Override
    public void fenced(Wave wave, boolean wholeDevice) {
        first.fenced(wave, wholeDevice);
        second.fenced(wave, wholeDevice);
    }

    @Override
    public void synchronised(Wave wave, long lanes) {
        first.synchronised(wave, lanes);
        second.synchronised(wave, lanes);
    }

    @Override
    public void passedBarrier(Block block, int barrier, long waves) {
        first.passedBarrier(block, barrier, waves);
        second.passedBarrier(block, barrier, waves);
    }

    @Override
    public void exited(Wave wave, long lanes) {
        first.exited(wave, lanes);
        second.exited(wave, lanes);
    }
}
