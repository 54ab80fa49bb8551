package org.offscope.virtual.exec;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.memory.Allocation;

/** Several observers, which hear everything in their order. */
final class Observers implements Observer {
    private final Observer[] all;
    private final boolean hearsEachWrite;

    Observers(List<? extends Observer> all) {
        this.all = all.toArray(Observer[]::new);
        hearsEachWrite = all.stream().anyMatch(Observer::hearsEachWrite);
    }

    @Override
    public boolean hearsEachWrite() {
        return hearsEachWrite;
    }

    @Override
    public void started(Block block) {
        for (Observer each : all) {
            each.started(block);
        }
    }

    @Override
    public void entered(Wave wave) {
        for (Observer each : all) {
            each.entered(wave);
        }
    }

    @Override
    public void accessed(Wave wave, Access access, @Nullable Allocation in, long[] addresses, long offset, int bytes) {
        for (Observer each : all) {
            each.accessed(wave, access, in, addresses, offset, bytes);
        }
    }

    @Override
    public void accessedFrame(Wave wave, Access access, int offset, int element, int bytes) {
        for (Observer each : all) {
            each.accessedFrame(wave, access, offset, element, bytes);
        }
    }

    @Override
    public void storing(Wave wave, int lane, long address, int bytes, long value) {
        for (Observer each : all) {
            each.storing(wave, lane, address, bytes, value);
        }
    }

    @Override
    public void fenced(Wave wave, boolean wholeDevice) {
        for (Observer each : all) {
            each.fenced(wave, wholeDevice);
        }
    }

    @Override
    public void synchronised(Wave wave, long lanes) {
        for (Observer each : all) {
            each.synchronised(wave, lanes);
        }
    }

    @Override
    public void arriving(Wave wave, int barrier) {
        for (Observer each : all) {
            each.arriving(wave, barrier);
        }
    }

    @Override
    public void passedBarrier(Block block, int barrier, long waves) {
        for (Observer each : all) {
            each.passedBarrier(block, barrier, waves);
        }
    }

    @Override
    public void exited(Wave wave, long lanes) {
        for (Observer each : all) {
            each.exited(wave, lanes);
        }
    }
}
