// Debian's MinGW has no std::mutex. GoogleTest needs it only for this class, which serves its own tests.
#pragma once

#define GTEST_HAS_NOTIFICATION_ 1

struct Notification {
    void WaitForNotification() {}
};
