# What each CUDA release brought. The `archpolicy` command is built from these lists too.

# CUDA version : the first driver that supports it : its PTX ISA version. The betas of 550 came before CUDA 12.4.
# A driver supports the last row that is not newer than it, and a bare branch stands for that branch's releases.
set(archpolicy_releases
  11.0:450.0:7.0 11.1:455.0:7.1 11.2:460.0:7.2 11.3:465.0:7.3 11.4:470.0:7.4 11.5:495.0:7.5 11.6:510.0:7.6
  11.7:515.0:7.7 11.8:520.0:7.8
  12.0:525.0:8.0 12.1:530.0:8.1 12.2:535.0:8.2 12.3:545.0:8.3 12.4:550.54:8.4 12.5:555.0:8.5 12.6:560.0:8.5
  12.7:565.0:8.6 12.8:570.0:8.7 12.9:575.0:8.8
  13.0:580.0:9.0 13.1:590.0:9.1 13.2:595.0:9.2 13.3:610.0:9.3 13.4:615.0:9.4 13.5:620.0:9.5)

# SM : the first toolkit that builds for it : the last, where there is one
set(archpolicy_sm_toolkits
  30:4.2:10.2 32:6.0:10.2 35:5.0:11.8 37:6.5:11.8
  50:6.0:12.9 52:6.5:12.9 53:7.0:12.9 60:8.0:12.9 61:8.0:12.9 62:8.0:12.9 70:9.0:12.9 72:9.1:12.9
  75:10.0: 80:11.0: 86:11.1: 87:11.4: 88:13.0: 89:11.8: 90:11.8:
  100:12.8: 101:12.8:12.9 103:12.9: 107:13.4: 110:13.0: 120:12.8: 121:12.9:)

set(archpolicy_first_with_suffix_a 12.0)
set(archpolicy_first_with_suffix_f 12.9)
set(archpolicy_first_with_compress_mode 12.8)
set(archpolicy_first_driver_with_zstd 12.4)

# Maxwell, Pascal and Volta, and the last driver that runs them.
set(archpolicy_retired_sms 50 52 53 60 61 62 70 72)
set(archpolicy_last_driver_for_retired_sms 13.0)

# What PyTorch's cpp_extension builds for a generation's name.
set(archpolicy_generations
  kepler=3.5+ptx kepler+tesla=3.7 maxwell=5.0,5.2+ptx maxwell+tegra=5.3 pascal=6.0,6.1+ptx volta=7.0+ptx
  volta+tegra=7.2 turing=7.5+ptx ampere=8.0,8.6+ptx ampere+tegra=8.7 ada=8.9+ptx hopper=9.0+ptx
  blackwell=10.0,10.3,12.0,12.1+ptx blackwell+tegra=11.0 rubin=10.7+ptx)
